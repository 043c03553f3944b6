package driver

import (
	"os"
	"runtime"
	"slices"

	"github.com/apache/yunikorn-core/pkg/log"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

var (
	// dpanic is the first "this cannot happen" line of the step, which a development build would die of.
	dpanic *crash
	// realStdout keeps the collector from closing it.
	realStdout *os.File
	printsLog  bool
	// printing has the goroutines that are putting a line together. The locks which that takes are not
	// counted for a pause, or a scenario would stop elsewhere with the log on.
	printing = map[uint64]bool{}

	lineFormat = zapcore.NewConsoleEncoder(zapcore.EncoderConfig{
		TimeKey: "time", LevelKey: "level", NameKey: "logger", CallerKey: "caller", MessageKey: "message",
		// Virtual time starts at midnight.
		EncodeTime:       zapcore.TimeEncoderOfLayout("15:04:05.000"),
		EncodeLevel:      zapcore.CapitalLevelEncoder,
		EncodeCaller:     zapcore.ShortCallerEncoder,
		EncodeDuration:   zapcore.StringDurationEncoder,
		ConsoleSeparator: " ",
	})
)

// setLogLevel has the log printed from this level on. Without one, nobody reads standard output either.
func setLogLevel(level string) {
	if level != "" {
		settings["log.level"], printsLog = level, true
		return
	}
	// A closed file makes no system call, in which a goroutine that prints could lose its turn.
	if closed, err := os.Open(os.DevNull); err == nil && closed.Close() == nil {
		realStdout, os.Stdout = os.Stdout, closed
	}
}

func installLogger() {
	config := zap.NewProductionConfig()
	// YuniKorn's own settings filter the lines by level.
	printed := logSink{LevelEnabler: zap.LevelEnablerFunc(func(zapcore.Level) bool { return printsLog }), take: printLine}
	noted := logSink{LevelEnabler: zap.DPanicLevel, take: noteDPanic}
	log.InitializeLogger(zap.New(zapcore.NewTee(noted, printed), zap.AddCaller()), &config)
}

func noteDPanic(entry zapcore.Entry, _ []zapcore.Field) error {
	if dpanic == nil {
		dpanic = &crash{"DPanic", entry.Message, stackDump(false)}
	}
	return nil
}

func printLine(entry zapcore.Entry, fields []zapcore.Field) error {
	self := runtime.YunicheckGoroutine()
	printing[self] = true
	defer delete(printing, self)
	line, err := lineFormat.EncodeEntry(entry, fields)
	if err == nil {
		rawFile(2).writeAll(line.Bytes())
		line.Free()
	}
	return err
}

// logSink is a log that hands its lines to a function.
type logSink struct {
	zapcore.LevelEnabler
	take   func(zapcore.Entry, []zapcore.Field) error
	fields []zapcore.Field
}

func (l logSink) Sync() error { return nil }

func (l logSink) With(more []zapcore.Field) zapcore.Core {
	return logSink{l.LevelEnabler, l.take, slices.Concat(l.fields, more)}
}

func (l logSink) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if l.Enabled(entry.Level) {
		return checked.AddCore(entry, l)
	}
	return checked
}

func (l logSink) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	return l.take(entry, slices.Concat(l.fields, fields))
}
