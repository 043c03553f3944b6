# Faults that no user could see, each with the reason (model-labelled). One that the gate notices counts all the same.
scheduler/context.go:480 always true: Only tests call it
scheduler/objects/application.go:926 never true: It guards only a warning, of what no caller does
scheduler/objects/node.go:576 never true: No caller passes nil
scheduler/objects/preemption.go:404 never true: An empty list gives nil all the same
scheduler/objects/preemption_utilities.go:116 never true: The comparison falls through to the same answer
scheduler/objects/queue.go:581 never true: The validator has parsed the same text before
scheduler/objects/queue.go:1617 never true: It is only ever called on root
scheduler/objects/queue.go:1909 always true: It then deletes a key that is not there
scheduler/partition_manager.go:103 never true: No caller passes nil
scheduler/ugm/queue_tracker.go:293 always true: Only tests call it
