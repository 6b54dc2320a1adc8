package mailtool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// Folder is an open folder of a mailbox. It is closed when the context ends that it was opened with.
type Folder struct {
	client   *imapclient.Client
	validity uint32
}

// Place names a mail for as long as it stays in its folder.
type Place struct {
	validity uint32
	uid      imap.UID
}

// ErrTooLarge is for a mail that is not fetched.
var ErrTooLarge = fmt.Errorf("it is over %d MB, the most that a file may have", value.MaxFileSize>>20)

// Open signs in and selects a folder.
func (a Account) Open(ctx context.Context, folder string, keeper *secrets.Keeper) (*Folder, error) {
	v, failure := a.visit(ctx, keeper)
	if failure != nil {
		return nil, failure
	}
	client, err := v.imapClient(ctx)
	if err != nil {
		return nil, tools.NoAnswer(err, a.Owner)
	}
	if v.token.Text != "" {
		err = client.Authenticate(xoauth2{v.user, v.token.Text})
	} else {
		err = client.Login(v.user, v.password).Wait()
	}
	if _, refused := errors.AsType[*imap.Error](err); refused {
		return nil, v.notSignedIn(err)
	} else if err != nil {
		return nil, tools.NoAnswer(err, a.Owner)
	}
	selected, err := client.Select(folder, nil).Wait()
	if err != nil {
		return nil, fmt.Errorf("cannot open the folder %s: %w", folder, err)
	}
	return &Folder{client, selected.UIDValidity}, nil
}

func (v visit) imapClient(ctx context.Context) (*imapclient.Client, error) {
	conn, err := v.dial(ctx)
	switch {
	case err != nil:
		return nil, err
	case v.needsStartTLS():
		return imapclient.NewStartTLS(conn, &imapclient.Options{TLSConfig: v.tlsConfig()})
	default:
		return imapclient.New(conn, nil), nil
	}
}

// Close signs out.
func (f *Folder) Close() { _ = f.client.Logout().Wait() } // All that was done is confirmed.

// List returns the mails, the oldest first.
func (f *Folder) List() ([]Place, error) {
	found, err := f.client.UIDSearch(&imap.SearchCriteria{NotFlag: []imap.Flag{imap.FlagDeleted}}, nil).Wait()
	if err != nil {
		return nil, fmt.Errorf("cannot list the mails: %w", err)
	}
	var places []Place
	for _, uid := range slices.Sorted(slices.Values(found.AllUIDs())) {
		places = append(places, Place{f.validity, uid})
	}
	return places, nil
}

// Fetch returns a mail's bytes and leaves it unread. They are nil if it has gone meanwhile.
func (f *Folder) Fetch(at Place) ([]byte, error) {
	sizes, err := f.client.Fetch(imap.UIDSetNum(at.uid), &imap.FetchOptions{UID: true, RFC822Size: true}).Collect()
	if slices.ContainsFunc(sizes, func(m *imapclient.FetchMessageBuffer) bool { return m.RFC822Size > value.MaxFileSize }) {
		return nil, ErrTooLarge
	} else if err != nil {
		return nil, fmt.Errorf("cannot fetch a mail: %w", err)
	}
	whole := &imap.FetchItemBodySection{Peek: true}
	fetched, err := f.client.Fetch(imap.UIDSetNum(at.uid), &imap.FetchOptions{UID: true, BodySection: []*imap.FetchItemBodySection{whole}}).Collect()
	if err != nil {
		return nil, fmt.Errorf("cannot fetch a mail: %w", err)
	}
	for _, m := range fetched {
		if content := m.FindBodySection(whole); len(content) > 0 {
			return content, nil
		}
	}
	return nil, nil
}

// Move puts a mail into another folder, which is made if it is missing.
func (f *Folder) Move(at Place, folder string) error {
	existing, err := f.client.List("", folder, nil).Collect()
	if err == nil && len(existing) == 0 {
		err = f.client.Create(folder, nil).Wait()
	}
	if err == nil && f.client.Caps().Has(imap.CapMove) {
		_, err = f.client.Move(imap.UIDSetNum(at.uid), folder).Wait()
	} else if err == nil {
		err = f.copyAndMark(at, folder)
	}
	if err != nil {
		return fmt.Errorf("cannot move a mail to the folder %s: %w", folder, err)
	}
	return nil
}

// copyAndMark is for a server without MOVE. The library's way there would delete a mail whose copy has failed.
func (f *Folder) copyAndMark(at Place, folder string) error {
	if _, err := f.client.Copy(imap.UIDSetNum(at.uid), folder).Wait(); err != nil {
		return err
	}
	return f.client.Store(imap.UIDSetNum(at.uid), &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{imap.FlagDeleted}}, nil).Close()
}

// xoauth2 is the way in which Microsoft and Google take a token.
type xoauth2 struct{ user, token string }

func (x xoauth2) Start() (string, []byte, error) {
	return "XOAUTH2", []byte("user=" + x.user + "\x01auth=Bearer " + x.token + "\x01\x01"), nil
}

// Next answers the server's account of a refusal, after which it says no.
func (xoauth2) Next([]byte) ([]byte, error) { return []byte{}, nil }
