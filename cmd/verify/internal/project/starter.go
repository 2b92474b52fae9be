package project

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed starter
var starters embed.FS

// CI names a host that [Init] can write a workflow for.
type CI string

// The hosts.
const (
	GitHub CI = "github"
	GitLab CI = "gitlab"
)

// Starter is a file that [Init] offers.
type Starter struct {
	Path string
	// Kept says that the file was there already, and is unchanged.
	Kept bool
	// Note says what is left to do by hand.
	Note string
}

const gitLabPipeline = ".gitlab-ci.yml"

// Init writes, in the working folder, an example project and a workflow for the host if one is
// named. The workflow installs the given version. It overwrites nothing.
func Init(host CI, version string) ([]Starter, error) {
	files := []Starter{{Path: FileName}}
	switch host {
	case GitHub:
		files = append(files, Starter{Path: filepath.Join(".github", "workflows", "rankspec.yml")})
	case GitLab:
		files = append(files, gitLabStarter())
	}
	for i, source := range []string{FileName, string(host) + ".yml"}[:len(files)] {
		text, err := starters.ReadFile("starter/" + source)
		if err != nil {
			return files[:i], err
		}
		err = create(files[i].Path, strings.ReplaceAll(string(text), "@VERSION", "@"+installable(version)))
		if files[i].Kept = errors.Is(err, fs.ErrExist); err != nil && !files[i].Kept {
			return files[:i], err
		}
	}
	return files, nil
}

// gitLabStarter is the pipeline itself or, beside one that lacks the gate, a file for it to include.
func gitLabStarter() Starter {
	const included = "rankspec.gitlab-ci.yml"
	pipeline, err := os.ReadFile(gitLabPipeline)
	if err != nil || strings.Contains(string(pipeline), "verify gate") {
		return Starter{Path: gitLabPipeline}
	}
	return Starter{Path: included, Note: fmt.Sprintf("Add 'include: [{local: %s}]' to %s.", included, gitLabPipeline)}
}

// installable is a version that go install can fetch. A build from a checkout may be of a commit that nobody else has.
func installable(version string) string {
	if regexp.MustCompile(`^v\d+\.\d+\.\d+(-[a-z]+\.?\d*)?$`).MatchString(version) {
		return version
	}
	return "latest"
}

func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
