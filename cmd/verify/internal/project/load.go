package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rankspec/rankspec/fixtures"
)

// Load reads a project file, and refuses one that has a key without effect or that demands nothing.
func Load(path string) (*Project, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w\n'verify init' writes a %s", path, fs.ErrNotExist, FileName)
	} else if err != nil {
		return nil, err
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := &Project{Path: path}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(p); err != nil {
		return nil, explain(path, err)
	}
	if err := checkCase(path, text); err != nil {
		return nil, err
	}
	if err := p.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.resolvePaths()
	return p, nil
}

// checkCase refuses what the decoder lets through: it takes Margin for margin, so that one could replace the other.
func checkCase(path string, text []byte) error {
	var parser unstable.Parser
	var table toml.Key
	for parser.Reset(text); parser.NextExpression(); {
		expression, key := parser.Expression(), slices.Clone(table)
		if expression.Kind != unstable.KeyValue {
			key = nil
		}
		line := 0
		for parts := expression.Key(); parts.Next(); {
			key, line = append(key, string(parts.Node().Data)), parser.Shape(parts.Node().Raw).Start.Line
		}
		if t, known := typeAt(key); known < len(key) && t.Kind() != reflect.Map {
			return fmt.Errorf("%s:%d: %s", path, line, unknownKey(key))
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
	return parser.Error()
}

// explain gives each fault its line, in the file's terms and not in Go's.
func explain(path string, err error) error {
	var unknown *toml.StrictMissingError
	var fault *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		var faults []error
		for _, fault := range unknown.Errors {
			line, _ := fault.Position()
			faults = append(faults, fmt.Errorf("%s:%d: %s", path, line, unknownKey(fault.Key())))
		}
		return errors.Join(faults...)
	case errors.As(err, &fault):
		line, _ := fault.Position()
		message := strings.TrimPrefix(fault.Error(), "toml: ")
		if t, known := typeAt(fault.Key()); known == len(fault.Key()) && known > 0 && strings.HasPrefix(message, "cannot ") {
			message = fmt.Sprintf("%s must be %s", fault.Key()[known-1], describe(t, fault.Key()[known-1]))
		}
		return fmt.Errorf("%s:%d: %s", path, line, message)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func unknownKey(key toml.Key) string {
	table, known := typeAt(key)
	name := key[min(known, len(key)-1)]
	message := fmt.Sprintf("unknown key %q", name)
	if known > 0 {
		message += fmt.Sprintf(" in [%s]", key[0])
		if slices.Contains(keysOf(reflect.TypeFor[Project]()), name) {
			return message + "\nMove it above the first table: a key belongs to the table that it follows"
		}
	}
	return message + "\nThe keys there are " + strings.Join(keysOf(table), ", ")
}

// typeAt follows a key as far as it is known. It returns the type there, and how many parts led to it.
func typeAt(key toml.Key) (t reflect.Type, known int) {
	t = reflect.TypeFor[Project]()
	for i, name := range key {
		at := slices.IndexFunc(fieldsOf(t), func(field reflect.StructField) bool { return field.Tag.Get("toml") == name })
		if at < 0 {
			return t, i
		}
		t = fieldsOf(t)[at].Type
	}
	return t, len(key)
}

// fieldsOf returns the fields of a table, or of each in a list of tables, that a file may set.
func fieldsOf(t reflect.Type) []reflect.StructField {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool {
		return strings.Trim(field.Tag.Get("toml"), "-") == ""
	})
}

func keysOf(t reflect.Type) (keys []string) {
	for _, field := range fieldsOf(t) {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}

func describe(t reflect.Type, name string) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[List]():
		return "text in quotes, or a list of such"
	case kind == reflect.Pointer:
		return describe(t.Elem(), name)
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return "a table that starts with [[" + name + "]]"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.String:
		return `a list of words, such as ["python3", "ranker.py"]`
	case kind == reflect.Slice:
		return "a list of numbers, such as [0, 1, 2]"
	case kind == reflect.Struct || kind == reflect.Map:
		return "a table that starts with [" + name + "]"
	case kind == reflect.String:
		return "text in quotes"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Float64:
		return "a number"
	}
	return "a whole number"
}

func (p *Project) resolvePaths() {
	resolve := func(paths ...*string) {
		for _, path := range paths {
			if *path != "" && !filepath.IsAbs(*path) && p.Dir() != "." {
				*path = filepath.Join(p.Dir(), *path)
			}
		}
	}
	resolveList := func(paths List) {
		for i := range paths {
			resolve(&paths[i])
		}
	}
	resolveFixture := func(name *string) {
		if !fixtures.IsBuiltIn(*name) {
			resolve(name)
		}
	}
	resolveFixture(&p.Fixture)
	resolveList(p.Judgments)
	resolveList(p.ModelLabels)
	resolveList(p.Audit.Plan)
	resolve(&p.Instructions, &p.Queries, &p.Corpus)
	for _, r := range p.Rankers() {
		resolve(&r.Run, &r.Body, &r.CACert, &r.Template, &r.DocVectors, &r.QueryVectors)
	}
	for i := range p.Certify {
		resolve(&p.Certify[i].KnownFailures)
	}
	for i := range p.Check {
		resolve(&p.Check[i].Run)
		resolveFixture(&p.Check[i].Fixture)
		resolveList(p.Check[i].Input)
	}
}
