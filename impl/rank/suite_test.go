package rank_test

import (
	"testing"

	"github.com/rankspec/rankspec/spec/property"
)

func TestContracts(t *testing.T) { property.RunContracts(t, "rank") }
