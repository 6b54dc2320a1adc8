package workflows_test

import (
	"context"
	"crypto/rand"
	"errors"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// standInServer is what the engine needs of Temporal, made of a site's legs. The children of different runs
// have the same ids in their test environments, so each request is taken to be about the run in hand.
type standInServer struct {
	client.Client
	site *site
}

func (s standInServer) leg() *leg { return s.site.legs[s.site.inHand] }

func (s standInServer) ExecuteWorkflow(_ context.Context, _ client.StartWorkflowOptions, _ any, args ...any) (client.WorkflowRun, error) {
	s.site.begin(args[0].(wire.Start))
	s.site.pass(moment)
	return endedRun{}, nil
}

func (s standInServer) GetWorkflow(context.Context, string, string) client.WorkflowRun {
	return endedRun{}
}

type endedRun struct{ client.WorkflowRun }

func (endedRun) Get(context.Context, any) error { return nil }

func (s standInServer) DescribeWorkflowExecution(context.Context, string, string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	info := &workflowpb.WorkflowExecutionInfo{Execution: &commonpb.WorkflowExecution{RunId: s.leg().incarnation}}
	if s.leg().closed || s.leg().terminated {
		info.CloseTime = timestamppb.Now()
	}
	return &workflowservice.DescribeWorkflowExecutionResponse{WorkflowExecutionInfo: info}, nil
}

func (s standInServer) QueryWorkflow(_ context.Context, execution, _, query string, _ ...any) (converter.EncodedValue, error) {
	return s.leg().env.QueryWorkflowByID(execution, query)
}

func (s standInServer) TerminateWorkflow(context.Context, string, string, string, ...any) error {
	s.leg().terminated = true
	return nil
}

func (s standInServer) CancelWorkflow(context.Context, string, string) error {
	s.leg().env.CancelWorkflow()
	s.site.pass(moment)
	return nil
}

func (s standInServer) UpdateWorkflow(_ context.Context, options client.UpdateWorkflowOptions) (client.WorkflowUpdateHandle, error) {
	update := finishedUpdate{err: errors.New("the update was never answered")}
	if err := s.leg().env.UpdateWorkflowByID(options.WorkflowID, options.UpdateName, rand.Text(), &testsuite.TestUpdateCallback{
		OnAccept: func() {}, OnReject: func(err error) { update.err = err }, OnComplete: func(_ any, err error) { update.err = err },
	}, options.Args...); err != nil || s.leg().closed {
		return nil, serviceerror.NewNotFound("the execution has closed")
	}
	s.site.pass(moment)
	return update, nil
}

type finishedUpdate struct {
	client.WorkflowUpdateHandle
	err error
}

func (u finishedUpdate) Get(context.Context, any) error { return u.err }
