package driver

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/apache/yunikorn-core/pkg/common/resources"
)

// encoder appends JSON, and leaves out what is empty. Through encoding/json, a snapshot would cost
// several times as much as the step itself.
type encoder struct {
	bytes   []byte
	scratch []string
	// sum is the digest of the bytes up to summed.
	sum    uint32
	summed int
	// isLast is set if the scheduler can take no further request.
	isLast bool
}

var needsEscape = func() (table [256]bool) {
	for c := range table {
		table[c] = c < ' ' || c > '~' || c == '"' || c == '\\'
	}
	return table
}()

func (e *encoder) comma() {
	if last := len(e.bytes) - 1; last >= 0 && e.bytes[last] != '{' && e.bytes[last] != '[' {
		e.bytes = append(e.bytes, ',')
	}
}

func (e *encoder) quote(text string) {
	var escapes bool
	for i := range len(text) {
		escapes = escapes || needsEscape[text[i]]
	}
	if escapes {
		quoted, _ := json.Marshal(text) // a string always encodes
		e.bytes = append(e.bytes, quoted...)
		return
	}
	e.bytes = append(append(append(e.bytes, '"'), text...), '"')
}

func (e *encoder) key(name string) {
	e.comma()
	e.quote(name)
	e.bytes = append(e.bytes, ':')
}

func (e *encoder) open(name string, bracket byte) {
	e.key(name)
	e.bytes = append(e.bytes, bracket)
}

// item opens an object in a list.
func (e *encoder) item() {
	e.comma()
	e.bytes = append(e.bytes, '{')
}

func (e *encoder) close(bracket byte) { e.bytes = append(e.bytes, bracket) }

func (e *encoder) element(value int64) {
	e.comma()
	e.bytes = strconv.AppendInt(e.bytes, value, 10)
}

func (e *encoder) alwaysText(name, value string) {
	e.key(name)
	e.quote(value)
}

func (e *encoder) text(name, value string) { e.textUnless("", name, value) }

func (e *encoder) textUnless(usual, name, value string) {
	if value != usual {
		e.alwaysText(name, value)
	}
}

func (e *encoder) alwaysNumber(name string, value int64) {
	e.key(name)
	e.bytes = strconv.AppendInt(e.bytes, value, 10)
}

func (e *encoder) number(name string, value int64) { e.numberUnless(0, name, value) }

func (e *encoder) numberUnless(usual int64, name string, value int64) {
	if value != usual {
		e.alwaysNumber(name, value)
	}
}

func (e *encoder) flag(name string, value bool) { e.flagUnless(false, name, value) }

func (e *encoder) flagUnless(usual bool, name string, value bool) {
	if value != usual {
		e.key(name)
		e.bytes = strconv.AppendBool(e.bytes, value)
	}
}

func (e *encoder) texts(name string, values []string) {
	if len(values) == 0 {
		return
	}
	e.open(name, '[')
	for _, value := range values {
		e.comma()
		e.quote(value)
	}
	e.close(']')
}

// amounts writes a size or a total, without its zeros.
func (e *encoder) amounts(name string, value *resources.Resource) {
	if value != nil {
		writeMap(e, name, value.Resources, func(kind string, amount resources.Quantity) { e.number(kind, int64(amount)) })
	}
}

// limit writes a maximum or a guarantee, in which a zero means something.
func (e *encoder) limit(name string, value *resources.Resource) {
	if !resources.IsZero(value) {
		writeMap(e, name, value.Resources, func(kind string, amount resources.Quantity) { e.alwaysNumber(kind, int64(amount)) })
	}
}

func writeMap[V any](e *encoder, name string, entries map[string]V, write func(string, V)) {
	if len(entries) == 0 {
		return
	}
	e.open(name, '{')
	for key, value := range entries {
		write(key, value)
	}
	e.close('}')
}

func writeKeys[V any](e *encoder, name string, entries map[string]V) {
	if len(entries) == 0 {
		return
	}
	e.scratch = e.scratch[:0]
	for key := range entries {
		e.scratch = append(e.scratch, key)
	}
	slices.Sort(e.scratch)
	e.texts(name, e.scratch)
}
