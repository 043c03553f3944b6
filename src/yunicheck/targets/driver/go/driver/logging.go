package driver

import (
	"github.com/apache/yunikorn-core/pkg/log"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// dpanic is the first "this cannot happen" line of the step, which a development build would die of.
var dpanic *crash

// dpanicCatcher is a log that keeps only those lines.
type dpanicCatcher struct{}

func (dpanicCatcher) Enabled(level zapcore.Level) bool    { return level >= zapcore.DPanicLevel }
func (c dpanicCatcher) With([]zapcore.Field) zapcore.Core { return c }
func (dpanicCatcher) Sync() error                         { return nil }

func (c dpanicCatcher) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(entry.Level) {
		return checked.AddCore(entry, c)
	}
	return checked
}

func (dpanicCatcher) Write(entry zapcore.Entry, _ []zapcore.Field) error {
	if dpanic == nil {
		dpanic = &crash{kind: "DPanic", text: entry.Message, stacks: stackDump(false)}
	}
	return nil
}

func installLogger() {
	config := zap.NewProductionConfig()
	printed := printer{LevelEnabler: zap.LevelEnablerFunc(func(zapcore.Level) bool { return printsLog })}
	log.InitializeLogger(zap.New(zapcore.NewTee(dpanicCatcher{}, printed), zap.AddCaller()), &config)
}
