format: 1
title: A placeholder sent again after its gang timed out becomes a second ask
cause: The gang timeout empties the request map while the placeholders are still allocated, so an update of one looks new.
function: Application.timeoutPlaceholderProcessing
harm: wrong-decision
affects: v1.6.3 to v1.9.0
shim: true
shows:
  - 'rm-view: pending ask unknown to the RM after repeat of an allocation that is leaving'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1, gang: {size: {memory: 2}, timeout: 20}}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: advance, seconds: 21}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}}
