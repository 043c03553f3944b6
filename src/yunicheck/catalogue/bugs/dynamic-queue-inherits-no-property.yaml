format: 1
title: A dynamic queue does not inherit its parent's properties
see-also: [YUNIKORN-193]
cause: newDynamicQueueInternal takes only the child template, and does not call mergeProperties as NewConfiguredQueue does.
function: newDynamicQueueInternal
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'settings: dynamic queue sort by priority not applied'
config:
  partitions:
    - name: default
      placementrules:
        - {name: user, create: true}
      queues:
        - {name: root, submitacl: '*', properties: {application.sort.priority: disabled}}
steps:
  - {op: add-app, app: app1, queue: root.b}
