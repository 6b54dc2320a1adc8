// Package localtemporal runs the real Temporal server inside the process, on
// SQLite and on loopback. It is the only importer of go.temporal.io/server.
package localtemporal

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"time"

	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/temporal"
)

const (
	loopback    = "127.0.0.1"
	clusterName = "active"
	storeName   = "sqlite"
	logFile     = "temporal.log"
)

// The server's own worker service is left out, which shortens the start. Schedules run in the history service instead.
var services = []primitives.ServiceName{primitives.FrontendService, primitives.HistoryService, primitives.MatchingService}

// settings trade a cluster's caution for the latency of one machine. None weakens durability.
var settings = dynamicconfig.StaticClient{
	dynamicconfig.EnableCHASMSchedulerCreation.Key():         true,
	dynamicconfig.CHASMSchedulerCreationRolloutPercent.Key(): 100,

	dynamicconfig.MatchingNumTaskqueueReadPartitions.Key():  1,
	dynamicconfig.MatchingNumTaskqueueWritePartitions.Key(): 1,
	// The default of 20 adds up to 50 ms to every task.
	dynamicconfig.TransferProcessorMaxPollRPS.Key(): 2000,
	dynamicconfig.TimerProcessorMaxPollRPS.Key():    200,
	// The list of workflows may lag. A run that is over by then is written to it once, and not three times.
	dynamicconfig.VisibilityProcessorMaxPollRPS.Key(): 1,
	// The default makes every timer last at least a second.
	dynamicconfig.TimerProcessorMaxTimeShift.Key():        50 * time.Millisecond,
	dynamicconfig.HistoryCacheHostLevelMaxSize.Key():      2000,
	dynamicconfig.EventsHostLevelCacheMaxSizeBytes.Key():  32 << 20,
	dynamicconfig.ExternalPayloadsEnabled.Key():           false,
	dynamicconfig.EnableParentClosePolicyWorker.Key():     false,
	dynamicconfig.EnableCancelWorkerPollsOnShutdown.Key(): true,
}

// Start serves the data in dir, which the caller has locked.
func Start(dir string) (address string, stop func() error, err error) {
	database, err := prepare(dir)
	if err != nil {
		return "", nil, err
	}
	ports, err := freePorts(len(services))
	if err != nil {
		return "", nil, fmt.Errorf("find ports for Temporal: %w", err)
	}
	settingsOf, hosts := map[string]config.Service{}, map[primitives.ServiceName]static.Hosts{}
	var names []string
	for i, service := range services {
		names = append(names, string(service))
		settingsOf[string(service)] = config.Service{RPC: config.RPC{GRPCPort: ports[i], BindOnIP: loopback}}
		hosts[service] = static.SingleLocalHost(fmt.Sprintf("%s:%d", loopback, ports[i]))
	}
	address = hosts[primitives.FrontendService].Self
	hosts[primitives.WorkerService] = static.SingleLocalHost(address) // must be named, and is never called

	server, err := temporal.NewServer(
		temporal.WithConfig(&config.Config{
			Services:     settingsOf,
			PublicClient: config.PublicClient{HostPort: address},
			Persistence: config.Persistence{
				DefaultStore: storeName, VisibilityStore: storeName, NumHistoryShards: 1,
				DataStores: map[string]config.DataStore{storeName: {SQL: database}},
			},
			ClusterMetadata: &cluster.Config{
				FailoverVersionIncrement: 10, MasterClusterName: clusterName, CurrentClusterName: clusterName,
				ClusterInformation: map[string]cluster.ClusterInformation{clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: address}},
			},
		}),
		temporal.ForServices(names),
		temporal.WithStaticHosts(hosts),
		temporal.WithDynamicConfigClient(settings),
		temporal.WithLogger(log.NewZapLogger(log.BuildZapLogger(log.Config{Level: "error", OutputFile: filepath.Join(dir, logFile)}))),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		temporal.WithAuthorizer(authorization.NewNoopAuthorizer()),
	)
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, fmt.Errorf("start Temporal (see %s): %w", filepath.Join(dir, logFile), err)
	}
	return address, server.Stop, nil
}

func freePorts(n int) (ports []int, err error) {
	for range n {
		listener, failed := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
		if failed != nil {
			return nil, failed
		}
		// Each stays open until all are chosen, so they differ.
		defer func() { err = errors.Join(err, listener.Close()) }()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
