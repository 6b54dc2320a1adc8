-- Format 7: what is paid, by which file, and what the bank has booked.

-- payment is null until an invoice is posted. It stays null in an older posting, and in one of release 1,
-- since those may have been paid elsewhere. Settled means that nothing was owed, as after a cancellation.
alter table invoices add due text;
alter table invoices add payment text check (payment in ('open', 'in_file', 'paid', 'settled'));
alter table invoices add payment_block text; -- why it may not be paid; null if it may
create index invoices_by_due on invoices (due);
create index invoices_by_payment on invoices (payment, due);
update invoices set due = coalesce(iif(json_valid(stated), json_extract(stated, '$.due_date'), null), issue_date);

create table payment_files (
    id        text primary key, -- the message's id at the bank
    run       text not null unique,
    made      text not null,
    day       text not null,    -- on which the bank is to pay
    name      text not null,    -- ours, like the account
    iban      text not null,
    bic       text,
    total     text not null,
    withdrawn text              -- why; null while it holds
);

-- A line is one payment on a statement. Money that leaves is negative.
create table bank_lines (
    id        text primary key,
    run       text not null,    -- that has imported it
    account   text not null,
    day       text not null,
    amount    text not null,
    currency  text not null,
    name      text,
    iban      text,
    purpose   text,
    reference text,             -- from end to end
    batch     text,
    returned  text,             -- why, if it takes an earlier line back
    state     text not null check (state in ('open', 'matched', 'assigned')),
    assigner  text,             -- the run in which that was approved
    note      text
);
create index bank_lines_by_state on bank_lines (state, day);
create index bank_lines_by_day on bank_lines (day);

-- A payment is a transfer in a file, or what was paid in another way. A refund is negative.
create table payments (
    id          integer primary key,
    state       text not null check (state in ('in_file', 'paid', 'withdrawn', 'returned')),
    run         text not null,
    supplier    text not null references suppliers,
    amount      text not null,
    currency    text not null,
    file        text references payment_files,
    reference   text unique,    -- from end to end. It is null outside a file, like the next three
    name        text,
    iban        text,
    purpose     text,
    paid_on     text,
    bank_line   text references bank_lines,
    returned_on text,
    note        text
);
create index payments_by_file on payments (file);
create index payments_by_line on payments (bank_line);
create index payments_by_day on payments (paid_on);

-- amount and discount add up to what the invoice's bookings do. Both are negative for a credit.
create table payment_items (
    payment  integer not null references payments,
    invoice  integer not null references invoices,
    amount   text not null,
    discount text not null,
    percent  text,
    live     boolean not null default true, -- false once the payment is withdrawn or returned
    primary key (payment, invoice)
);
create unique index one_payment_per_invoice on payment_items (invoice) where live;

-- What customers have paid on our open items. A part payment is also taken off the item's amount.
create table item_payments (
    bank_line text not null references bank_lines,
    item      text not null,
    amount    text not null,
    part      boolean not null,
    live      boolean not null default true,
    primary key (bank_line, item)
);
create index item_payments_by_item on item_payments (item);
