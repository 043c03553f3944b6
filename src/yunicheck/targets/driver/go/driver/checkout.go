// What differs between checkouts. It is filled in for each build, by workspace.py and renames.py.

package driver

import (
	"time"

	"github.com/apache/yunikorn-core/pkg/scheduler/policies"
)

// They are constants so that the linker does not look for a function that this core lacks.
const hasQuotaLoop = false
const hasCompression = false

// renamed gives a field's name in this checkout, by our name for it.
var renamed = map[string]string{}

// queueProperties has a column for each row of scenario/queue_settings.py, whose types need the imports.
var queueProperties = recordOf(queueType)

var _ func(time.Duration, policies.SortPolicy)
