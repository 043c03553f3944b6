package driver

import (
	"encoding/json"
	"time"

	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

type amounts map[string]int64

func (a amounts) proto() *si.Resource {
	result := &si.Resource{Resources: make(map[string]*si.Quantity, len(a))}
	for kind, amount := range a {
		result.Resources[kind] = &si.Quantity{Value: amount}
	}
	return result
}

type seconds float64

func (s seconds) duration() time.Duration {
	return time.Duration(s*1000+0.5) * time.Millisecond
}

// request has the fields of every operation of scenario/operations, and those of a reset.
type request struct {
	Op         string            `json:"op"`
	Node       string            `json:"node"`
	Capacity   amounts           `json:"capacity"`
	Drained    bool              `json:"drained"`
	Attributes map[string]string `json:"attributes"`

	App     string            `json:"app"`
	Queue   string            `json:"queue"`
	User    string            `json:"user"`
	Groups  []string          `json:"groups"`
	Forced  bool              `json:"forced"`
	Resolve bool              `json:"resolve"`
	Tags    map[string]string `json:"tags"`
	Gang    *struct {
		Size    amounts `json:"size"`
		Style   string  `json:"style"`
		Timeout seconds `json:"timeout"`
	} `json:"gang"`

	Key          string  `json:"key"`
	Size         amounts `json:"size"`
	Priority     int32   `json:"priority"`
	TaskGroup    string  `json:"task-group"`
	Placeholder  bool    `json:"placeholder"`
	RequiredNode string  `json:"required-node"`
	Originator   bool    `json:"originator"`
	MayPreempt   bool    `json:"may-preempt"`
	Preemptible  bool    `json:"preemptible"`
	Reason       string  `json:"reason"`
	Age          seconds `json:"age"`
	While        string  `json:"while"`
	Lifted       bool    `json:"lifted"`

	Goroutine  string `json:"goroutine"`
	Function   string `json:"function"`
	Occurrence int    `json:"occurrence"`

	Seconds seconds `json:"seconds"`
	// JSON is YAML, so the core reads this as it is.
	Config   json.RawMessage   `json:"config"`
	Settings map[string]string `json:"settings"`
	// Requests go to the core in one call.
	Requests []json.RawMessage `json:"requests"`
	Sparse   bool              `json:"sparse"`

	// At is what to look at.
	At  string       `json:"at"`
	Web []webRequest `json:"web"`
	// Blocks are those to watch.
	Blocks []int `json:"blocks"`
	// A screen of Number requests expects these, and leaves out the looks unless they are wanted.
	Digests string `json:"digests"`
	Looks   bool   `json:"looks"`

	Partition string `json:"partition"`
	// Mirror is another partition, which is sent all that this one is.
	Mirror          string `json:"mirror"`
	MapOrder        uint64 `json:"map-order"`
	ChannelCapacity int    `json:"channel-capacity"`
	StartMs         int64  `json:"start-ms"`
	Shim            bool   `json:"shim"`
	// Saved is the cluster that a shim restarts on.
	Saved string `json:"saved"`

	// These name the step that comes next, for a debugger. In a look at events, Number is the first that is wanted.
	Number int    `json:"number"`
	Step   string `json:"step"`

	// line is the request as it came. A shim's driver reads its own fields from that.
	line []byte
}

// groups is what the default resolver gives, unless they are named.
func (r *request) groups() []string {
	if len(r.Groups) == 0 {
		return []string{r.User}
	}
	return r.Groups
}

func (r *request) gangStyle() string {
	if r.Gang.Style == "hard" {
		return "Hard"
	}
	return "Soft"
}

func parseRequest(line []byte) *request {
	parsed := &request{User: "user1", Reason: "stopped", MayPreempt: true, Preemptible: true, Occurrence: 1, line: line}
	if err := json.Unmarshal(line, parsed); err != nil {
		giveUp("unreadable request: " + err.Error())
	}
	return parsed
}
