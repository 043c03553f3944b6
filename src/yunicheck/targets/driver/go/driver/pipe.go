package driver

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	deadlock "github.com/sasha-s/go-deadlock"
)

// ownFault is the exit status with which the driver blames itself, not the core.
const ownFault = 70

func giveUp(cause string) {
	fmt.Fprintln(os.Stderr, cause)
	os.Exit(ownFault)
}

func must(err error) {
	if err != nil {
		giveUp(err.Error())
	}
}

// rawFile does its system calls behind the back of Go's scheduler, which would otherwise hand the
// processor to another thread at every wait for Python. Nothing else has work to do meanwhile.
type rawFile uintptr

func (f rawFile) call(trap uintptr, data []byte) int {
	for {
		done, _, errno := syscall.RawSyscall(trap, uintptr(f), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)))
		if errno == 0 {
			return int(done)
		}
		if errno != syscall.EINTR {
			giveUp(errno.Error())
		}
	}
}

func (f rawFile) Read(into []byte) (int, error) {
	if done := f.call(syscall.SYS_READ, into); done > 0 {
		return done, nil
	}
	return 0, io.EOF
}

func (f rawFile) writeAll(data []byte) {
	for len(data) > 0 {
		data = data[f.call(syscall.SYS_WRITE, data):]
	}
}

var (
	input  = bufio.NewReaderSize(rawFile(0), 1<<16)
	output rawFile
)

// connect takes the arguments after the command. Under a debugger, the replies go "nowhere".
func connect() {
	replies, err := strconv.Atoi(os.Args[2])
	if os.Args[2] == "nowhere" {
		replies, err = syscall.Open(os.DevNull, syscall.O_WRONLY, 0)
	}
	must(err)
	output = rawFile(replies)
	setLogLevel(append(os.Args, "")[3])
}

// readLine ends the process at the end of its input.
func readLine() []byte {
	line, err := input.ReadBytes('\n')
	if err != nil {
		os.Exit(0)
	}
	return line
}

// tell sends a reply that is too rare to need the encoder.
func tell(reply any) { output.writeAll([]byte(asJSON(reply) + "\n")) }

// pipe is the conversation with Python.
type pipe struct {
	out encoder
	// session is the one that was last answered for.
	session sequence
	screen  *screen
}

func (p *pipe) line() []byte {
	if p.screen != nil {
		if line := p.screen.next(); line != nil {
			return line
		}
		p.send(p.screen.writeOutcome)
		p.screen = nil
	}
	return readLine()
}

func (p *pipe) next() *request {
	for {
		switch next := parseRequest(p.line()); next.Op {
		case "screen":
			p.screen = newScreen(next)
		case "coverage":
			p.send(func(out *encoder) {
				writeNewCoverage(out)
				writeNestings(out)
			})
		case "just-run":
			p.send(writeJustRun)
		case "forget-coverage":
			clear(reported)
			deadlock.ForgetNestings()
		case "watch":
			watched = next.Blocks
		case "points":
			p.send(p.session.writePoints)
		case "dump":
			p.send(p.session.writeDump)
		case "look":
			p.reply(func(out *encoder) { p.session.writeOutside(out, next) })
		case "before-step":
			beforeStep(next.Number, next.Step)
		default:
			return next
		}
	}
}

func (p *pipe) answer(s sequence) {
	p.session = s
	p.reply(func(out *encoder) {
		s.writeReply(out)
		if p.screen == nil {
			out.unsteady(func() { writeWatched(out) })
		}
	})
}

func (p *pipe) write(fill func(*encoder)) {
	p.out = encoder{bytes: append(p.out.bytes[:0], '{'), scratch: p.out.scratch}
	fill(&p.out)
}

func (p *pipe) send(fill func(*encoder)) {
	p.write(fill)
	output.writeAll(append(p.out.bytes, '}', '\n'))
}

// reply sends what a property may read. The digest comes last, where Python finds it without parsing.
func (p *pipe) reply(fill func(*encoder)) {
	if p.screen != nil {
		p.write(fill)
		p.screen.take(&p.out)
		return
	}
	p.send(func(out *encoder) {
		fill(out)
		out.text("digest", string(out.appendDigest(nil)))
	})
}
