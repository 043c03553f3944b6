package driver

import (
	"encoding/json"
	"os"
)

// describe prints what this core can do, judged from its code and never from its version.
func describe() {
	err := json.NewEncoder(os.Stdout).Encode(map[string]any{
		"misfits": misfits(),
		"fields":  fieldsFound(),
		"has": map[string]bool{
			"foreign":          allocForeign.exists,
			"quota-preemption": partitionQuotaPreemption.exists && queueQuotaDelay.exists,
			"backoff":          queueBackoff.exists && queueBackoffDelay.exists && appBackoff.exists,
		},
		"blocks": blocks,
	})
	if err != nil {
		giveUp(err.Error())
	}
}
