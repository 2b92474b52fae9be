package cli

import (
	// The command reads every form. A Go program imports only those that it needs.
	_ "github.com/rankspec/rankspec/impl/format/excel"
	_ "github.com/rankspec/rankspec/impl/format/npy"
	_ "github.com/rankspec/rankspec/impl/format/parquet"
)
