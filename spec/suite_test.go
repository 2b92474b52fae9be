package spec_test

import (
	"testing"

	. "github.com/rankspec/rankspec/spec/property"
)

func TestContracts(t *testing.T) { RunContracts(t, "rankspec contracts") }
