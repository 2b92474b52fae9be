package identify

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
)

// shape is a dialect without its numbers.
func shape(d dialect.Dialect) dialect.Dialect {
	d.K1, d.B, d.Delta, d.Epsilon, d.Factor, d.LengthFloor = 0, 0, 0, 0, 0, math.Ceil(d.LengthFloor)
	return d
}

// restart brings k1 and b back to a usual range: numbers that bent to suit one shape are a poor start for the next.
func restart(d dialect.Dialect) dialect.Dialect {
	d.K1, d.B = min(max(d.K1, 0.3), 5), min(max(d.B, 0.1), 0.9)
	return d
}

// combinations returns d with every combination of the traits' values.
func combinations(d dialect.Dialect, keys []string) []dialect.Dialect {
	all := []dialect.Dialect{d}
	for _, key := range keys {
		for _, d := range all {
			all = append(all, variants(d, key)...)
		}
	}
	return all
}

// idfForms returns d with each IDF that can be declared.
func idfForms(d dialect.Dialect) []dialect.Dialect {
	forms := append([]dialect.Dialect{d}, variants(d, "idf")...)
	for _, name := range dialect.Variants()["idf"] {
		d.IDF = dialect.IDF(name)
		forms = append(forms, d)
	}
	return forms
}

// rarerShapes can be declared, but no change of one trait leads to them: the further IDFs, and TF-IDF in its other forms.
func rarerShapes() (shapes []dialect.Dialect) {
	for _, d := range idfForms(dialect.Reference()) {
		shapes = append(shapes, d)
		for _, d.TF = range []dialect.TF{dialect.Logarithmic, dialect.Raw} {
			for _, d.Norm = range []dialect.Norm{"", dialect.Cosine} {
				shapes = append(shapes, d)
			}
		}
	}
	return shapes
}

const usualFloor = 0.5

// variants returns d with each other value of one trait.
func variants(d dialect.Dialect, key string) []dialect.Dialect {
	var others []dialect.Dialect
	if key == floorTrait {
		others = append(others, d)
		others[0].LengthFloor = usualFloor * (1 - math.Ceil(d.LengthFloor))
	}
	for _, trait := range dialect.Traits() {
		for _, value := range trait.Values {
			// An empty document of one token is one more way to have the mean length wrong.
			if trait.Key == key && value != string(dialect.OneTokenEmpty) {
				others = append(others, trait.With(d, value).WithUsualNumbers(d))
			}
		}
	}
	usual := dialect.Reference()
	for i, other := range others {
		if other.TF == dialect.Logarithmic {
			other.K1, other.B = usual.K1, usual.B
			others[i] = withoutLength(other)
		}
	}
	return slices.DeleteFunc(others, func(other dialect.Dialect) bool { return shape(other) == shape(d) })
}

func withoutLength(d dialect.Dialect) dialect.Dialect {
	d.Length, d.LengthFloor = dialect.ExactLength, 0
	return d
}
