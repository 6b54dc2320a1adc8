package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/workflows"
)

// Complaint is what a customer says about an order.
type Complaint struct {
	Order string `json:"order"`
	Text  string `json:"text"`
}

type payment struct {
	Order  string      `json:"order"`
	Amount json.Number `json:"amount"`
}

// Refund pays for a lost order at once, and has an agent judge any other complaint.
func Refund(ctx workflow.Context, complaint Complaint) (string, error) {
	var order struct {
		Total  json.Number `json:"total"`
		Status string      `json:"status"`
	}
	if err := workflows.Call(ctx, "order", "shop.order", map[string]string{"number": complaint.Order}, &order); err != nil {
		return "", err
	}

	if order.Status != "lost" {
		var verdict struct {
			Refund bool `json:"refund"`
		}
		err := workflows.Agent(ctx, "judge", workflows.Brief{
			Goal:   "Decide whether this complaint deserves a refund.",
			Data:   complaint,
			Tools:  []string{"shop.order"},
			Output: map[string]any{"refund": "boolean"},
		}, &verdict)
		if err != nil || !verdict.Refund {
			return "refused", err
		}
	}

	err := workflows.Call(ctx, "refund", "bank.refund", payment{complaint.Order, order.Total}, nil)
	return "refunded " + order.Total.String(), err
}

// payBack leaves a file for the bank. It is named after the write, so a second send changes nothing.
func payBack(_ context.Context, call activities.Call) (any, error) {
	var p payment
	if err := call.Decode(&p); err != nil {
		return nil, activities.Refuse("invalid", err.Error())
	}
	return p, os.WriteFile(filepath.Join(dataDir, call.IdempotencyKey()), fmt.Appendln(nil, p.Order, p.Amount), 0o600)
}
