# Faults of seed 4 that no user could see, each with the reason. They were model-labelled before the gate ran, and are not run.
scheduler/objects/application.go:993 never true: A loop over no requests does nothing
scheduler/objects/application.go:1951 skipped: Every reader takes a zero for a missing type, and no answer shows this total
scheduler/objects/node.go:661 never true: Every node has a total
scheduler/objects/preemption.go:839 always true: Only tests call it
scheduler/objects/preemption.go:847 always true: Only tests call it
scheduler/objects/queue.go:634 always true: A queue that loses a guarantee has its events by then
scheduler/objects/queue.go:2141 never true: No caller passes nil
scheduler/partition.go:1281 always true: An empty size is refused before, and an update by nothing does nothing
