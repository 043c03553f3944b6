format: 1
title: All that can be written
jira: YUNIKORN-3380
cause: None, as it is no bug.
affects: No release
shim: false
shows:
  - 'ledgers: *'
map-order: 3
channel-capacity: 1000
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 64Gi, vcore: 64}}, limits: [{limit: team, groups: [dev], maxresources: {memory: 32Gi}}]}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 8Gi, vcore: 4}}
  - {op: add-node, node: n2, capacity: {memory: 8G, vcore: 4}, drained: true}
  - {op: expect, node: n2, state: drained, capacity: {memory: 8G, vcore: 4}}
  - {op: undrain-node, node: n2}
  - {op: resize-node, node: n1, capacity: {memory: 16Gi, vcore: 8}}
  - {op: add-app, app: job, queue: root.a, user: ann, groups: [dev, ops], forced: true, tags: {namespace: one}}
  - {op: ask, app: job, key: k1, size: {memory: 1Gi, vcore: 500m}, priority: 5, required-node: n1, originator: true, may-preempt: false, preemptible: false}
  - {op: expect, app: job, queue: root.a, state: Accepted, pending: {memory: 1Gi, vcore: 500m}, sorted: [k1]}
  - {op: refuse, key: k1, node: n2}
  - {op: schedule, cycles: 2, outcome: {key: k1, node: n1}}
  - {op: require, key: k1, app: job, node: n1, state: placed, size: {memory: 1Gi, vcore: 500m}}
  - {op: expect, message: placed, key: k1, app: job, node: n1, count: 1}
  - {op: expect, message: app-state, app: job, state: Running}
  - {op: resize, key: k1, size: {memory: 2Gi}}
  - {op: foreign, key: f1, node: n1, size: {memory: 1Gi}}
  - {op: expect, node: n1, available: {memory: 13Gi, vcore: 8}, occupied: {memory: 1Gi}, allocated: {memory: 2Gi}}
  - {op: expect, user: ann, queue: root.a, tracked: {memory: 2Gi}}
  - {op: expect, group: dev, tracked: {memory: 2Gi}}
  - {op: expect, queue: root.a, state: active, allocated: {memory: 2Gi}, pending: {}, preempting: {}}
  - {op: add-app, app: gang, queue: root.b, gang: {size: {memory: 1Gi}, style: hard, timeout: 60}}
  - {op: ask, app: gang, key: ph1, size: {memory: 1Gi}, task-group: w, placeholder: true}
  - {op: schedule}
  - {op: expect, app: gang, allocated: {}, placeholder: {memory: 1Gi}}
  - {op: ask, app: gang, key: m1, size: {memory: 1Gi}, task-group: w}
  - {op: schedule, outcome: {key: m1, node: n1, replaces: ph1, cancelled: [ph1], victims: [k1], preemptors: [m1]}}
  - {op: expect, message: released, key: ph1, reason: replaced}
  - {op: confirm, key: ph1}
  - {op: recover, app: job, key: k2, size: {memory: 1Gi}, node: n2}
  - {op: scan}
  - {op: inspect}
  - {op: advance, seconds: 1.5}
  - {op: hold-rm}
  - {op: add-node, node: n3, capacity: {memory: 1024}}
  - {op: answer-rm}
  - {op: resume-rm}
  - {op: ask, app: job, key: k3, size: {memory: 1Gi}}
  - {op: pause, goroutine: cycle, function: PartitionContext.allocate, occurrence: 2}
  - {op: schedule}
  - {op: resume, goroutine: cycle}
  - {op: restart}
  - {op: expect, key: k3, state: placed}
  - {op: release, key: k2, reason: preempted}
  - {op: release-all, app: gang}
  - {op: remove-app, app: gang}
  - {op: remove-app, app: job}
  - {op: expect, app: job, state: absent}
  - {op: drain-node, node: n1}
  - {op: remove-node, node: n2}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: a}
                - {name: b}
  - {op: expect, message: reloaded}
