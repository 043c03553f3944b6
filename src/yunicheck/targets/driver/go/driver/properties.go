package driver

import (
	"fmt"
	"time"

	"github.com/apache/yunikorn-core/pkg/scheduler/policies"
)

// A property is a field of a queue that the configuration sets. Its value is written unless it is the usual one.
type property struct {
	exists bool
	write  func(*encoder, pointer)
}

// The rows of scenario/queue_settings.py are put in here, and some name a policy's type.
var (
	properties = []property{}
	_          policies.SortPolicy
	// hasProperty is by the name in a reply.
	hasProperty = map[string]bool{}
)

func newProperty[T any](name string, from field[T], write func(*encoder, T)) property {
	hasProperty[name] = from.exists
	return property{from.exists, func(out *encoder, queue pointer) { write(out, from.of(queue)) }}
}

func countProperty[T int | int32 | int64 | uint32 | uint64](name string, from field[T], usual int64) property {
	return newProperty(name, from, func(out *encoder, value T) { out.numberUnless(usual, name, int64(value)) })
}

func spanProperty(name string, from field[time.Duration], usual int64) property {
	return newProperty(name, from, func(out *encoder, value time.Duration) { out.numberUnless(usual, name, value.Milliseconds()) })
}

func switchProperty(name string, from field[bool], usual bool) property {
	return newProperty(name, from, func(out *encoder, value bool) { out.flagUnless(usual, name, value) })
}

func policyProperty[T fmt.Stringer](name string, from field[T], usual string) property {
	return newProperty(name, from, func(out *encoder, value T) { out.textUnless(usual, name, value.String()) })
}

func writeProperties(out *encoder, queue pointer) {
	for _, each := range properties {
		if each.exists {
			each.write(out, queue)
		}
	}
}
