package driver

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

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

func (e *encoder) comma() {
	if last := len(e.bytes) - 1; last >= 0 && e.bytes[last] != '{' && e.bytes[last] != '[' {
		e.bytes = append(e.bytes, ',')
	}
}

func (e *encoder) quote(text string) {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			e.bytes = append(e.bytes, asJSON(text)...)
			return
		}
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

// list writes the items that were gathered in another encoder, and empties that.
func (e *encoder) list(name string, items *encoder) {
	if len(items.bytes) > 0 {
		e.open(name, '[')
		e.bytes = append(e.bytes, items.bytes...)
		e.close(']')
		*items = encoder{bytes: items.bytes[:0]}
	}
}

func (e *encoder) raw(name, json string) {
	e.key(name)
	e.bytes = append(e.bytes, json...)
}

// json is the slow way, for what is rare.
func (e *encoder) json(name string, value any) {
	if text := asJSON(value); text != "null" {
		e.raw(name, text)
	}
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	must(err)
	return string(text)
}

func (e *encoder) alwaysText(name, value string) {
	e.key(name)
	e.quote(value)
}

func (e *encoder) text(name, value string) {
	if value != "" {
		e.alwaysText(name, value)
	}
}

func (e *encoder) alwaysNumber(name string, value int64) {
	e.key(name)
	e.bytes = strconv.AppendInt(e.bytes, value, 10)
}

func (e *encoder) number(name string, value int64) {
	if value != 0 {
		e.alwaysNumber(name, value)
	}
}

func writeCount[T int | int32 | uint64](e *encoder, name string, value T) {
	e.number(name, int64(value))
}

// epoch is where virtual time starts.
var epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func milliseconds(moment time.Time) int64 { return moment.Sub(epoch).Milliseconds() }

func (e *encoder) time(name string, moment time.Time) { e.number(name, milliseconds(moment)) }

func (e *encoder) timeIfSet(name string, moment time.Time) {
	if !moment.IsZero() {
		e.alwaysNumber(name, milliseconds(moment))
	}
}

func (e *encoder) flag(name string, value bool) {
	if value {
		e.raw(name, "true")
	}
}

func (e *encoder) usuallyTrue(name string, value bool) {
	if !value {
		e.raw(name, "false")
	}
}

func writeUnless[T comparable](usual T, e *encoder, name string, value T) {
	if value != usual {
		e.json(name, value)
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

func writeItems[T any](e *encoder, name string, items []T, write func(T)) {
	if len(items) == 0 {
		return
	}
	e.open(name, '[')
	for _, each := range items {
		e.item()
		write(each)
		e.close('}')
	}
	e.close(']')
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

func writeKeys[M ~map[string]V, V any](e *encoder, name string, entries M) {
	e.scratch = slices.AppendSeq(e.scratch[:0], maps.Keys(entries))
	slices.Sort(e.scratch)
	e.texts(name, e.scratch)
}
