package driver

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"unsafe"
)

// Every reply has a digest of what it tells. Two builds that give the same digests have behaved alike.
const digestLength = 8

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

var address = regexp.MustCompile(`0x[0-9a-f]{9,}`)

// withoutAddresses is for the core's own sentences. A pointer that it prints is another in every process.
func withoutAddresses(text string) string {
	if !strings.Contains(text, "0x") {
		return text
	}
	return address.ReplaceAllLiteralString(text, "0x…")
}

// note adds to the digest what the reply does not spell out.
func (e *encoder) note(text string) {
	e.sum = crc32.Update(e.sum, castagnoli, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// unsteady writes what differs between two builds that behave alike, such as a stack.
func (e *encoder) unsteady(write func()) {
	e.sum = crc32.Update(e.sum, castagnoli, e.bytes[e.summed:])
	write()
	e.summed = len(e.bytes)
}

// noteBody leaves out stacks, Go's own figures and the random id of the event system.
func (e *encoder) noteBody(body []byte) {
	if bytes.HasPrefix(body, []byte("goroutine ")) {
		body = body[len(body)-1:]
	}
	mark, end := []byte(`"InstanceUUID":"`), []byte(`"`)
	if bytes.HasPrefix(body, []byte("# HELP")) {
		mark, end = []byte("yunikorn_runtime_"), []byte("\n")
	}
	for len(body) > 0 {
		steady, rest, _ := bytes.Cut(body, mark)
		e.sum = crc32.Update(e.sum, castagnoli, steady)
		_, body, _ = bytes.Cut(rest, end)
	}
}

func (e *encoder) appendDigest(to []byte) []byte {
	return fmt.Appendf(to, "%0*x", digestLength, crc32.Update(e.sum, castagnoli, e.bytes[e.summed:]))
}

// screen replays a transcript with no Python in the loop, up to the first digest that is not the expected one.
type screen struct {
	lines             [][]byte
	expected, digests []byte
	looks             bool
}

func newScreen(r *request) *screen {
	s := &screen{expected: []byte(r.Digests), looks: r.Looks}
	// All are read first. If the core hangs, Python must be free to notice.
	for range r.Number {
		s.lines = append(s.lines, readLine())
	}
	return s
}

// next returns nil at the end.
func (s *screen) next() []byte {
	for len(s.lines) > 0 {
		line := s.lines[0]
		s.lines = s.lines[1:]
		if s.looks || len(s.expected) <= len(s.digests) || !bytes.HasPrefix(line, []byte(`{"op":"look"`)) {
			return line
		}
		s.digests = append(s.digests, s.expected[len(s.digests):][:digestLength]...)
	}
	return nil
}

func (s *screen) take(reply *encoder) {
	s.digests = reply.appendDigest(s.digests)
	if reply.isLast || len(s.expected) > 0 && !bytes.HasPrefix(s.expected, s.digests) {
		s.lines = nil
	}
}

func (s *screen) writeOutcome(out *encoder) {
	ran := make([]byte, len(blocks)/8+1)
	eachThatRan(func(block int, _ *uint32) { ran[block/8] |= 1 << (block % 8) })
	out.text("digests", string(s.digests))
	out.json("blocks", ran)
}
