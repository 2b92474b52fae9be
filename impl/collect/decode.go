package collect

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// decoder reads a reply for JSONPath. It keeps its memory for the next reply, since collecting the garbage
// would otherwise cost more than the reading.
type decoder struct {
	paths *pathSet
	body  bytes.Buffer
	json  jsontext.Decoder
	// objects are all that it has made, of which this reply has used the first few.
	objects []map[string]any
	used    int
}

// decode returns a value that lasts until the next call. Numbers stay as written, since an id may have more
// digits than a float64.
func (d *decoder) decode(reply []byte) (any, error) {
	d.used = 0
	d.json.Reset(bytes.NewBuffer(bytes.TrimPrefix(reply, []byte("\ufeff"))), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root, err := d.value()
	if _, end := d.json.ReadToken(); err != nil || !errors.Is(end, io.EOF) {
		return nil, errors.New("the reply is not one JSON value")
	}
	return root, nil
}

func (d *decoder) value() (any, error) {
	token, err := d.json.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return d.object()
	case '[':
		list := []any{}
		for d.json.PeekKind() != ']' {
			item, err := d.value()
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err := d.json.ReadToken()
		return list, err
	case '"':
		return token.String(), nil
	case '0':
		return json.Number(token.String()), nil
	case 'n':
		return nil, nil
	}
	return token.Bool(), nil
}

func (d *decoder) object() (any, error) {
	if d.used == len(d.objects) {
		d.objects = append(d.objects, map[string]any{})
	}
	object, skipped := d.objects[d.used], false
	d.used++
	clear(object)
	var room [64]byte
	for d.json.PeekKind() != '}' {
		quoted, err := d.json.ReadValue()
		if err != nil {
			return nil, err
		}
		plain, _ := jsontext.AppendUnquote(room[:0], quoted) // The decoder has checked it.
		name, wanted := d.paths.names[string(plain)]
		if d.paths.keepsAll {
			name, wanted = string(plain), true
		}
		if wanted {
			object[name], err = d.value()
		} else {
			_, err = d.json.ReadValue()
			skipped = true
		}
		if err != nil {
			return nil, err
		}
	}
	if skipped && len(object) == 0 {
		object["\x00"] = nil // It must not pass for an empty object.
	}
	_, err := d.json.ReadToken()
	return object, err
}
