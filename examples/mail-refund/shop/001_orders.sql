-- A stand-in for the shop's own database.
create table orders (number text primary key, email text not null, total text not null, payment text not null, returned integer not null);

insert into orders values
  ('A-1001', 'anna@example.com', '22.99', 'pi_1001', 1),
  ('A-1002', 'ben@example.com', '349.00', 'pi_1002', 1),
  ('A-1003', 'anna@example.com', '15.00', 'pi_1003', 0);
