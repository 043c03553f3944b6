package driver

import (
	"os"
	"runtime"
	"slices"

	"go.uber.org/zap/zapcore"
)

// listen has the log printed from this level on. Without one, nobody reads standard output either.
func listen(level string) {
	if level != "" {
		settings["log.level"], printsLog = level, true
		return
	}
	// A closed file makes no system call, in which a goroutine that prints could lose its turn.
	if closed, err := os.Open(os.DevNull); err == nil && closed.Close() == nil {
		realStdout, os.Stdout = os.Stdout, closed
	}
}

var (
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

// printer is a log on standard error. YuniKorn's own settings filter it by level.
type printer struct {
	zapcore.LevelEnabler
	fields []zapcore.Field
}

func (p printer) Sync() error { return nil }

func (p printer) With(more []zapcore.Field) zapcore.Core {
	return printer{p.LevelEnabler, slices.Concat(p.fields, more)}
}

func (p printer) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if p.Enabled(entry.Level) {
		return checked.AddCore(entry, p)
	}
	return checked
}

func (p printer) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	self := runtime.YunicheckGoroutine()
	printing[self] = true
	defer delete(printing, self)
	line, err := lineFormat.EncodeEntry(entry, slices.Concat(p.fields, fields))
	if err == nil {
		rawFile(2).writeAll(line.Bytes())
		line.Free()
	}
	return err
}
