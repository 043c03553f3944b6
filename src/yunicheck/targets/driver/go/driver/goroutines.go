package driver

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// The parts that goroutines play, as scenario/operations names them. One without a part never pauses.
const (
	asCycle   = "cycle"
	asHandler = "handler"
	asTimer   = "timer"
	asSpawned = "spawned"
	asReader  = "reader"
	// These run only with a shim.
	asInformer   = "informer"
	asDispatcher = "dispatcher"
	asLoop       = "loop"
	asCallback   = "callback"
)

const shimPrefix = "github.com/apache/yunikorn-k8shim/"

var (
	// cast has the parts of the goroutines that the driver starts in place of the core's own loops.
	cast = map[uint64]string{}

	partByCreator = map[uintptr]string{}
	functionsAt   = map[uintptr][]string{}
	ornaments     = strings.NewReplacer("(*", "", "(", "", ")", "")
	closure       = regexp.MustCompile(`[.-](func|gowrap|deferwrap|range)\d|-fm$`)
)

// callAs is call, for what the real core runs on a loop of its own.
func (s *session) callAs(part string, blocking func()) {
	s.call(func() {
		self := runtime.YunicheckGoroutine()
		cast[self] = part
		blocking()
		delete(cast, self)
	})
}

// ownPart is the part of the calling goroutine. It goes by who started it, since handlers are split and
// renamed between versions.
func ownPart() string {
	if part, found := cast[runtime.YunicheckGoroutine()]; found {
		return part
	}
	pc := runtime.YunicheckCreator()
	part, found := partByCreator[pc]
	if !found {
		creator, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		part = partStartedBy(creator.Function)
		partByCreator[pc] = part
	}
	return part
}

func partStartedBy(function string) string {
	switch {
	case strings.HasPrefix(function, "time."), strings.Contains(function, ".(*partitionManager)."),
		strings.HasSuffix(function, ".(*PlaceholderManager).Start"):
		return asTimer
	case strings.Contains(function, ".(*Scheduler)."):
		return asHandler
	case strings.Contains(function, ".(*HealthChecker)."):
		return asReader
	case strings.HasSuffix(function, ".(*RMProxy).StartService"):
		return asCallback
	case function == shimPrefix+"pkg/dispatcher.Start":
		return asDispatcher
	case isScheduling(function):
		return asSpawned
	}
	return ""
}

// isScheduling leaves out logging, events and metrics, whose locks guard nothing that is judged.
func isScheduling(function string) bool {
	return strings.HasPrefix(function, corePrefix+"pkg/scheduler") ||
		strings.HasPrefix(function, shimPrefix+"pkg/cache") || strings.HasPrefix(function, shimPrefix+"pkg/dispatcher")
}

// takerName is plainName for a function that takes a lock. The shim has an Application too, with a lock of its own.
func takerName(function string) string {
	if strings.HasPrefix(function, shimPrefix) {
		return "shim " + enclosing(function)
	}
	return plainName(function)
}

// enclosing is the plain name of a function, or of the one that a closure stands in.
func enclosing(function string) string {
	if at := closure.FindStringIndex(function); at != nil {
		function = function[:at[0]]
	}
	// An inlined function's closure is named for the caller too.
	parts := strings.Split(plainName(function), ".")
	return strings.Join(parts[max(0, len(parts)-2):], ".")
}

// plainName turns ".../objects.(*Application).tryAllocate" into "Application.tryAllocate".
func plainName(function string) string {
	name := ornaments.Replace(function[strings.LastIndex(function, "/")+1:])
	if strings.Count(name, ".") > 1 {
		_, name, _ = strings.Cut(name, ".")
	}
	return name
}

// ownFunctions lists YuniKorn's functions on the caller's stack, innermost first and each once.
// Closures are not named, as their numbers change with any edit. The shim's count for the function around them: a bind is one.
func ownFunctions() []string {
	var callers [64]uintptr
	var names []string
	for _, pc := range callers[:runtime.YunicheckCallers(callers[:])] {
		inlined, found := functionsAt[pc]
		if !found {
			inlined = expand(pc)
			functionsAt[pc] = inlined
		}
		for _, name := range inlined {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func expand(pc uintptr) (names []string) {
	// Inlined calls are given only if another address follows.
	frames := runtime.CallersFrames([]uintptr{pc, 0})
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, corePrefix) && !closure.MatchString(frame.Function) {
			names = append(names, plainName(frame.Function))
		} else if strings.HasPrefix(frame.Function, shimPrefix) {
			names = append(names, enclosing(frame.Function))
		}
	}
	return names
}
