package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/api"
)

type remarker func(web.Client, context.Context, string, api.RemarkRequest) (api.Remark, error)

func (a *app) remark(ctx context.Context, client web.Client, do remarker, task string, request api.RemarkRequest) error {
	remark, err := do(client, ctx, task, request)
	if err == nil {
		a.emit(remark, func() string { return describeRemark(remark) })
	}
	return err
}

func (a *app) forwardCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "forward TASK NAME", Short: "Put a task in one person's inbox", Args: takes(2, 2),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			return a.remark(ctx, client, web.Client.Forward, args[0], api.RemarkRequest{To: args[1], Text: reason})
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why, for them and for the record")
	return cmd
}

func (a *app) askCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ask TASK NAME TEXT", Short: "Ask a colleague about a task", Args: takes(3, 3),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			return a.remark(ctx, client, web.Client.Ask, args[0], api.RemarkRequest{To: args[1], Text: args[2]})
		}),
	}
}

func (a *app) commentCommand() *cobra.Command {
	return &cobra.Command{
		Use: "comment TASK TEXT", Short: "Comment on a task, or reply to a colleague", Args: takes(2, 2),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			return a.remark(ctx, client, web.Client.Comment, args[0], api.RemarkRequest{Text: args[1]})
		}),
	}
}

func (a *app) remarksCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remarks TASK", Short: "Show who has forwarded a task, and what people have written", Args: takes(1, 1),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			remarks, err := client.Remarks(ctx, args[0])
			if err == nil {
				emitAll(a, remarks, "There are no remarks.", []string{"TIME", "REMARK"}, func(r api.Remark) []string {
					return []string{moment(r.At), describeRemark(r)}
				})
			}
			return err
		}),
	}
}

func describeRemark(r api.Remark) string {
	did := map[api.RemarkKind]string{api.Forwarded: "forwarded it to", api.Asked: "asked", api.Replied: "replied to", api.Commented: "commented"}[r.Kind]
	text := strings.TrimSpace(r.By + " " + did + " " + strings.Join(r.To, ", "))
	if r.Unanswered {
		text += " (no reply yet)"
	}
	if r.Text == "" {
		return text + "."
	}
	return text + ": " + oneLine(r.Text)
}
