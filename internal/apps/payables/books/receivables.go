package books

import (
	"context"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// OpenItem is an invoice of our own.
type OpenItem struct {
	Number   string       `json:"number"`
	Customer string       `json:"customer"`
	Amount   field.Number `json:"amount"`
	Due      field.Text   `json:"due" schema:"date"`
	Paid     bool         `json:"paid"`
}

var openItems = query[OpenItem]{
	"select number, customer, amount, due, paid from open_items",
	func(i *OpenItem) []any { return []any{&i.Number, &i.Customer, &i.Amount, &i.Due, &i.Paid} },
}

// DueBefore names the first day on which an item is not yet overdue.
type DueBefore struct {
	Before string `json:"before" schema:"date"`
}

// OverdueItems lists the items on which something is still owed.
func (b Books) OverdueItems(ctx context.Context, due DueBefore) ([]OpenItem, error) {
	items, err := openItems.where("not paid and due < $1 order by number").all(ctx, b, due.Before)
	return slices.DeleteFunc(items, func(i OpenItem) bool { return !i.Amount.Decimal().IsPositive() }), err
}

// OfItem names an open item.
type OfItem struct {
	Number string `json:"number"`
}

// OpenItem returns an item, paid or not.
func (b Books) OpenItem(ctx context.Context, of OfItem) (OpenItem, error) {
	return openItems.where("number = $1").first(ctx, b, notFound("the books have no open item %q", of.Number), of.Number)
}

// Reminder names a letter in the outbox.
type Reminder struct {
	ID int `json:"id"`
}

// ReminderLevel names one of an item's reminders.
type ReminderLevel struct {
	Item  string `json:"item"`
	Level int    `json:"level"`
}

// NewReminder is a letter to be sent.
type NewReminder struct {
	ReminderLevel
	Customer string `json:"customer"`
	Letter   string `json:"letter"`
}

var (
	reminderAtLevel = query[Reminder]{"select id from reminders where item = $1 and level = $2 order by id", reminderCells}
	insertReminder  = query[Reminder]{"insert into reminders (item, level, customer, letter) values ($1, $2, $3, $4) returning id", reminderCells}
)

func reminderCells(r *Reminder) []any { return []any{&r.ID} }

// Reminder finds a reminder that was written.
func (b Books) Reminder(ctx context.Context, of ReminderLevel) (Reminder, error) {
	return reminderAtLevel.first(ctx, b, notFound("the books have no reminder %d for %q", of.Level, of.Item), of.Item, of.Level)
}

// Remind puts a reminder in the outbox.
func (b Books) Remind(ctx context.Context, r NewReminder) (Reminder, error) {
	return insertReminder.first(ctx, b, nil, r.Item, r.Level, r.Customer, r.Letter)
}
