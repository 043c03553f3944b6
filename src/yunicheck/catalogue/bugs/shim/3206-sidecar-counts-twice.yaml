format: 1
title: A sidecar is counted twice while init containers run
jira: YUNIKORN-3206
cause: checkInitContainerRequest adds a sidecar to the running total of sidecars, and then adds that total to the sidecar itself.
function: checkInitContainerRequest
harm: lost-capacity
affects: shim v1.8.0
shim: true
shows:
  - 'pods-agree: size of foreign pod in the core too high with init containers'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: f1, node: n1, size: {memory: 1}, sidecar: {memory: 2}}
