# Faults of seed 3 in the shim that no user could see, each with the reason. They were model-labelled before the gate ran, and are not run.
cache/application.go:258 wrong variable TaskStates().New: Only tests call it
cache/application.go:276 wrong variable TaskStates().Rejected: Only tests call it
cache/application_state.go:487 skipped: Nothing sends that event
cache/context.go:1056 always true: Its one caller has checked
