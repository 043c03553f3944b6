format: 1
title: Quota preemption tells the RM to preempt a placeholder that is already being replaced
jira: YUNIKORN-3515
cause: A victim that cannot be marked as preempted, because it has been released meanwhile, stays in the list that is sent to the RM.
function: QuotaPreemptionContext.preemptVictims
harm: wrong-decision
affects: v1.9.0
shows:
  - 'rm-view: second release replaced, then preempted, in a race of spawned goroutine'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 8}}, properties: {quota.preemption.delay: 10s, preemption.quota.delay: 10s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 8}}
  - {op: add-app, app: one, queue: root.a}
  - {op: recover, app: one, key: big, size: {memory: 4}, node: n1}
  - {op: add-app, app: gang, queue: root.a, gang: {size: {memory: 1}, style: hard}}
  - {op: ask, app: gang, key: ph, size: {memory: 1}, task-group: g, placeholder: true}
  - {op: schedule}
  - op: reload
    config:
      partitions:
        - name: default
          preemption: {quotapreemptionenabled: true}
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: a, resources: {max: {memory: 4}}, properties: {quota.preemption.delay: 10s, preemption.quota.delay: 10s}}
  - {op: advance, seconds: 9}
  - {op: pause, goroutine: spawned, function: Allocation.MarkPreempted}
  - {op: advance, seconds: 2}
  - {op: ask, app: gang, key: k1, size: {memory: 1}, task-group: g}
  - {op: schedule}
  - {op: resume}
