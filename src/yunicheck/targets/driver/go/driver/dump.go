package driver

import (
	"net/http"
	"net/http/httptest"
	"runtime"
)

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
