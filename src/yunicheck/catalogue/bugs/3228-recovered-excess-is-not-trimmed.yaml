format: 1
title: A queue that recovery or a resize takes over its maximum is never trimmed
jira: YUNIKORN-3228
cause: Queue.IncAllocatedResource does not start the quota preemption delay. Only a reload does.
function: Queue.IncAllocatedResource
harm: wrong-decision
affects: v1.8.0
shows:
  - 'preemption-due: leaf over its quota not trimmed'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: ab, properties: {preemption.quota.delay: 2s}, resources: {max: {memory: 1}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.ab}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 1}, node: n1}
  - {op: advance, seconds: 3}
  - {op: schedule}
