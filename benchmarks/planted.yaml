# Faults of seed 3 that no user could see, each with the reason. They were model-labelled before the gate ran, and are not run.
scheduler/context.go:347 never true: Only tests call it
scheduler/health_checker.go:278 wrong variable node.Hostname: No request makes a node's occupied resources negative
scheduler/objects/predicates.go:151 turned: Only tests call it
scheduler/objects/preemption.go:192 wrong variable leftCount: Its one caller drops the sum
scheduler/objects/queue.go:1785 never true: It is only ever called on root
scheduler/objects/queue.go:2032 never true: No caller passes nil
scheduler/partition.go:295 always true: Only tests call it
scheduler/partition.go:1348 wrong variable applicationID: The check before it has refused an allocation without a node
scheduler/scheduler.go:292 skipped: Only tests call it
