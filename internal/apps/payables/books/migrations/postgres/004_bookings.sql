-- Format 4: how an invoice is booked, and how it bears on orders and on other invoices.

-- Both are null in a row that release 1 has written. The kind is then worked out in Go.
alter table invoices add kind text;
alter table invoices add bookings text; -- a JSON list, from the posting on
create index invoices_by_kind on invoices (supplier, kind);

-- The row of an invoice has its first order, and these are the others.
create table further_orders (
    invoice      bigint not null references invoices,
    order_number text, -- null if the books did not have it
    named_order  text not null,
    rough_order  text not null,
    unmatched    numeric not null,
    primary key (invoice, named_order)
);
create index further_orders_by_number on further_orders (order_number);
create index further_orders_by_key on further_orders (rough_order);

create table invoice_links (
    invoice bigint not null references invoices,
    target  bigint not null references invoices,
    kind    text not null check (kind in ('reverses', 'deducts')),
    primary key (invoice, target)
);
create index invoice_links_by_target on invoice_links (target);

-- A reversal holds for good. An advance is open again once the invoice that has deducted it is reversed.
create view superseded as
select l.target, i.run, i.status
from invoice_links l join invoices i on i.id = l.invoice
where i.status <> 'released' and (l.kind = 'reverses' or not exists (
    select 1 from invoice_links back join invoices later on later.id = back.invoice
    where back.target = l.invoice and back.kind = 'reverses' and later.status = 'posted'));
