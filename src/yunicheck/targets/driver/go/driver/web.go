// The core's REST handlers, which are called directly.

package driver

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apache/yunikorn-core/pkg/metrics/history"
	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-core/pkg/webservice"
)

// webRequest is scenario/outside.py's.
type webRequest struct {
	Path    string            `json:"path"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// connection stands in for a client's. The event stream insists on deadlines.
type connection struct {
	*httptest.ResponseRecorder
	done  bool
	panic *crash
}

func (*connection) SetReadDeadline(time.Time) error  { return nil }
func (*connection) SetWriteDeadline(time.Time) error { return nil }

var router = sync.OnceValue(newRouter)

var server = sync.OnceValue(func() http.Handler {
	if hasCompression {
		return compressed(router())
	}
	return router()
})

// routes has the pattern of each route. The router has no list of them, only a tree of their pieces.
func routes() []string {
	patterns := []string{}
	var walk func(string, reflect.Value)
	walk = func(pattern string, node reflect.Value) {
		pattern += node.FieldByName("path").String()
		if !node.FieldByName("handle").IsNil() {
			patterns = append(patterns, pattern)
		}
		for _, child := range node.FieldByName("children").Seq2() {
			walk(pattern, child.Elem())
		}
	}
	for _, root := range reflect.ValueOf(router()).Elem().FieldByName("trees").Seq2() {
		walk("", root.Elem())
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// serveOne is what net/http does for a request, which includes surviving its panic.
func (c *connection) serveOne(ctx context.Context, r webRequest) {
	defer func() {
		if cause := recover(); cause != nil {
			c.panic = &crash{"panic", fmt.Sprint(cause), stackDump(false)}
		}
		c.done = true
	}()
	method := http.MethodGet
	if r.Body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, r.Path, strings.NewReader(r.Body))
	if err != nil {
		c.WriteHeader(http.StatusBadRequest)
		return
	}
	for name, value := range r.Headers {
		request.Header.Set(name, value)
	}
	server().ServeHTTP(c, request)
}

// writeAnswers serves the requests in turn. Each client stays connected until the last has been served.
func (s *session) writeAnswers(out *encoder, requests []webRequest) {
	ctx, hangUp := context.WithCancel(context.Background())
	connections := make([]*connection, len(requests))
	for at, each := range requests {
		connections[at] = &connection{ResponseRecorder: httptest.NewRecorder()}
		go connections[at].serveOne(ctx, each)
		runtime.YunicheckSettle()
	}
	hangUp()
	runtime.YunicheckSettle()
	writeItems(out, "answers", connections, func(c *connection) {
		if c.done {
			writeCount(out, "status", c.Code)
		}
		out.text("content_type", c.Header().Get("Content-Type"))
		out.text("encoding", c.Header().Get("Content-Encoding"))
		out.text("location", c.Header().Get("Location"))
		out.noteBody(c.Body.Bytes())
		out.unsteady(func() {
			out.open("body", '"')
			out.bytes = base64.StdEncoding.AppendEncode(out.bytes, c.Body.Bytes())
			out.close('"')
		})
		if c.panic != nil {
			cause, _, _ := strings.Cut(c.panic.Text, "\n")
			out.note(cause)
			out.unsteady(func() { out.json("problem", c.panic) })
		}
	})
}

// runMonitors runs what production runs on tickers: the health check and the node usage monitor.
func (s *session) runMonitors() {
	checker := scheduler.NewHealthChecker(s.cluster)
	checker.Start()
	checker.Stop()
	monitorNodes(s.monitor())
}

// inspect runs all that reads the state without changing it.
func (s *session) inspect() {
	s.runMonitors()
	for _, path := range s.openWebApp() {
		get(path)
	}
}

// openWebApp points the REST handlers at this scheduler, and returns the paths worth reading.
func (s *session) openWebApp() []string {
	webservice.NewWebApp(s.cluster, cmp.Or(s.outside.history, history.NewInternalMetricsHistory(1)))
	partition := "/ws/v1/partition/" + url.PathEscape(s.partition)
	return []string{
		"/ws/v1/partitions",
		"/ws/v1/scheduler/healthcheck",
		"/ws/v1/scheduler/node-utilizations",
		partition + "/placementrules",
		partition + "/queues",
		partition + "/queue/root",
		partition + "/nodes",
		partition + "/applications/active",
		partition + "/applications/completed",
		partition + "/applications/rejected",
		partition + "/usage/users",
		partition + "/usage/groups",
	}
}

func get(path string) *httptest.ResponseRecorder {
	request, err := http.NewRequest(http.MethodGet, path, nil)
	must(err)
	answer := httptest.NewRecorder()
	router().ServeHTTP(answer, request)
	return answer
}

// writeDump asks the core's own handler for the full state dump. Nothing may be applied afterwards.
func (s *session) writeDump(out *encoder) {
	var answer *httptest.ResponseRecorder
	s.call(func() {
		s.openWebApp()
		got := get("/debug/fullstatedump")
		if got.Code == http.StatusNotFound {
			// Where older versions have it.
			got = get("/ws/v1/fullstatedump")
		}
		answer = got
	})
	runtime.YunicheckSettle()
	switch {
	case answer == nil:
		out.text("refusal", "the dump waits for a lock that is held")
	case answer.Code != http.StatusOK:
		out.text("refusal", "the dump's handler answers "+answer.Result().Status+": "+answer.Body.String())
	default:
		out.text("dump", answer.Body.String())
	}
}
