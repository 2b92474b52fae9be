package format

import (
	"errors"
	"io/fs"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/impl/rank"
)

// ManifestFile is the name of a collection's [Manifest].
const ManifestFile = "fixture.json"

// Manifest is what a collection says about itself. Every part is optional.
type Manifest struct {
	Version       string             `json:"version,omitempty"`
	Description   string             `json:"description,omitempty"`
	Grades        []float64          `json:"grades,omitempty"`
	Meanings      map[float64]string `json:"meanings,omitempty"`
	Instructions  string             `json:"instructions,omitempty"`
	ModelLabelled bool               `json:"model_labelled,omitzero"`
	// Digest is written on export. Loading always computes it.
	Digest string `json:"digest,omitempty"`
}

// readManifest refuses an unknown key, so that a mistyped model_labelled cannot pass a model's grades for people's.
func readManifest(open opener, c *rank.Collection) error {
	file, err := open(ManifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	var m Manifest
	if err = json.UnmarshalRead(newInput(file).text, &m, json.RejectUnknownMembers(true)); err == nil && m.Grades != nil {
		err = rank.Scale(m.Grades).Validate()
	}
	if err != nil {
		return inFile(ManifestFile, refuse("It may have description, grades, meanings, instructions, model_labelled, version and digest.", "%w", err))
	}
	c.Description, c.Grades, c.ModelLabelled = m.Description, m.Grades, m.ModelLabelled
	c.Rubric = rank.Rubric{Instructions: m.Instructions, Meanings: m.Meanings}
	return nil
}
