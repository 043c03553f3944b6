package driver

import (
	"reflect"
	_ "unsafe" // for go:linkname

	"github.com/apache/yunikorn-k8shim/pkg/cache"
	"github.com/apache/yunikorn-k8shim/pkg/cache/external"
	"github.com/apache/yunikorn-k8shim/pkg/client"
	"github.com/apache/yunikorn-k8shim/pkg/shim"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/api"
	v1 "k8s.io/api/core/v1"
)

// What the shim does not export.

//go:linkname newShim github.com/apache/yunikorn-k8shim/pkg/shim.newShimSchedulerInternal
func newShim(*cache.Context, client.APIProvider, api.ResourceManagerCallback) *shim.KubernetesShim

//go:linkname tickShim github.com/apache/yunikorn-k8shim/pkg/shim.(*KubernetesShim).schedule
func tickShim(*shim.KubernetesShim)

//go:linkname initDispatcher github.com/apache/yunikorn-k8shim/pkg/dispatcher.initDispatcher
func initDispatcher()

var (
	shimType         = reflect.TypeFor[shim.KubernetesShim]()
	shimStop         = required[chan struct{}](shimType, "stopChan")
	shimPlaceholders = required[*cache.PlaceholderManager](shimType, "phManager")

	contextApps    = required[table](reflect.TypeFor[cache.Context](), "applications")
	shimAppMachine = required[pointer](contextApps.target(), "sm")
	shimAppTasks   = required[table](contextApps.target(), "taskMap")
	taskMachine    = required[pointer](shimAppTasks.target(), "sm")
	shimState      = required[string](taskMachine.target(), "current")

	cacheType     = reflect.TypeFor[external.SchedulerCache]()
	cachePods     = required[map[string]*v1.Pod](cacheType, "podsMap")
	cacheAssigned = required[map[string]string](cacheType, "assignedPods")
	cacheOrphans  = required[map[string]*v1.Pod](cacheType, "orphanedPods")
)
