package mailtool

import (
	"context"
	"errors"
	"strings"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// Probe implements connect.Connection. It signs in to each of the account's servers, and neither sends nor fetches a mail.
func (c *Connection) Probe(ctx context.Context) (string, *wire.Failure) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var keeper secrets.Keeper
	var servers []string
	if c.settings.SMTP != "" {
		if failure := c.account.trySMTP(ctx, &keeper); failure != nil {
			return keeper.HideText("", failure)
		}
		servers = append(servers, "smtp")
	}
	if c.settings.IMAP != "" {
		mailbox := c.account
		mailbox.Server = c.settings.IMAP
		if failure := mailbox.tryIMAP(ctx, &keeper); failure != nil {
			return keeper.HideText("", failure)
		}
		servers = append(servers, "imap")
	}
	return "It is let in at " + strings.Join(servers, " and ") + ".", nil
}

func (a Account) trySMTP(ctx context.Context, keeper *secrets.Keeper) *wire.Failure {
	v, failure := a.visit(ctx, keeper)
	if failure != nil {
		return failure
	}
	client, failure := v.smtpClient(ctx)
	if failure == nil {
		_ = client.Close() // It has sent nothing.
	}
	return failure
}

func (a Account) tryIMAP(ctx context.Context, keeper *secrets.Keeper) *wire.Failure {
	folder, err := a.Open(ctx, "INBOX", keeper)
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return failure
	} else if err != nil {
		return tools.NoAnswer(err, a.Owner)
	}
	folder.Close()
	return nil
}
