package driver

import (
	"strconv"
	"time"

	siCommon "github.com/apache/yunikorn-scheduler-interface/lib/go/common"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

func leaveOut(field *string, usual string) {
	if *field == usual {
		*field = ""
	}
}

func without(entries map[string]string, key, usual string) map[string]string {
	if entries[key] == usual {
		delete(entries, key)
	}
	if len(entries) == 0 {
		return nil
	}
	return entries
}

// thinOut leaves out each optional field that holds its default, as another resource manager might.
func (l *letter) thinOut() {
	const partition = "default"
	for _, node := range l.nodes {
		node.Attributes = without(node.Attributes, siCommon.NodePartition, partition)
		// An update with nothing in it.
		l.nodes = append(l.nodes, &si.NodeInfo{NodeID: node.NodeID, Action: si.NodeInfo_UPDATE, Attributes: node.Attributes})
	}
	for _, app := range l.added {
		leaveOut(&app.PartitionName, partition)
		leaveOut(&app.GangSchedulingStyle, "Soft")
		app.Tags = without(app.Tags, "", "")
	}
	for _, app := range l.removed {
		leaveOut(&app.PartitionName, partition)
	}
	for _, ask := range l.allocations {
		leaveOut(&ask.PartitionName, partition)
		if now := time.Now(); now.Nanosecond() == 0 {
			ask.AllocationTags = without(ask.AllocationTags, siCommon.CreationTime, strconv.FormatInt(now.Unix(), 10))
		}
		if !ask.PreemptionPolicy.AllowPreemptSelf && !ask.PreemptionPolicy.AllowPreemptOther {
			ask.PreemptionPolicy = nil
		}
		if len(ask.ResourcePerAlloc.Resources) == 0 {
			ask.ResourcePerAlloc = nil
		}
	}
	for _, release := range l.releases {
		leaveOut(&release.PartitionName, partition)
	}
}
