# Faults of seed 2 in the shim that no user could see, each with the reason. They were model-labelled before the gate ran, and are not run.
cache/context.go:1426 never true: Its only error is that of listing an informer's cache, which never fails
