format: 1
title: The recovery queue gets the quota of root's child template
jira: YUNIKORN-3658
cause: NewRecoveryQueue goes through Queue.addChildQueue, which applies the template to every dynamic leaf.
function: NewRecoveryQueue
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'settings: dynamic queue max wrong'
config:
  partitions:
    - name: default
      queues:
        - {name: root, submitacl: '*', childtemplate: {resources: {max: {gpu: 3}}}}
steps:
  - {op: add-app, app: app1, queue: root.p.a, forced: true}
