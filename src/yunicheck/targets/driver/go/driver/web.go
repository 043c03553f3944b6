package driver

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apache/yunikorn-core/pkg/scheduler"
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
	panic string
}

func (*connection) SetReadDeadline(time.Time) error  { return nil }
func (*connection) SetWriteDeadline(time.Time) error { return nil }

var server = sync.OnceValue(func() http.Handler { return compressed(router()) })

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
			c.panic = fmt.Sprintf("%v\n\n%s", cause, stackDump(false))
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

// writeAnswers calls the REST handlers directly. Each client stays connected until the last has been served.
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
	out.open("answers", '[')
	for _, c := range connections {
		out.item()
		if c.done {
			out.number("status", int64(c.Code))
		}
		out.text("content_type", c.Header().Get("Content-Type"))
		out.text("encoding", c.Header().Get("Content-Encoding"))
		out.text("location", c.Header().Get("Location"))
		cause, _, _ := strings.Cut(c.panic, "\n")
		out.note(cause)
		out.noteBody(c.Body.Bytes())
		out.unsteady(func() {
			out.text("panic", c.panic)
			out.open("body", '"')
			out.bytes = base64.StdEncoding.AppendEncode(out.bytes, c.Body.Bytes())
			out.close('"')
		})
		out.close('}')
	}
	out.close(']')
}

// runMonitors runs what production runs on tickers: the health check and the node usage monitor.
func (s *session) runMonitors() {
	checker := scheduler.NewHealthChecker(s.cluster)
	checker.Start()
	checker.Stop()
	monitorNodes(s.monitor())
}
