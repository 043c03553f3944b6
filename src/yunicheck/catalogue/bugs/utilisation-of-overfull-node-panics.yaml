format: 1
title: The node utilisation endpoint panics on a node that is more than full
cause: getPartitionNodesUtilJSON has ten buckets, and does not cap the index. The web server recovers, and the request fails.
function: getPartitionNodesUtilJSON
harm: cosmetic
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'no-crash: panic in webservice.getPartitionNodesUtilJSON < webservice.getNodeUtilisations'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.b, user: user1}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 1}, node: n1}
  - {op: inspect}
