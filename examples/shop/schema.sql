CREATE TABLE IF NOT EXISTS merchants (id uuid PRIMARY KEY, carrier_key text NOT NULL);
CREATE TABLE IF NOT EXISTS staff (token_hash bytea PRIMARY KEY, merchant uuid NOT NULL REFERENCES merchants, role text NOT NULL);
CREATE TABLE IF NOT EXISTS orders (merchant uuid REFERENCES merchants, id text, cents bigint NOT NULL, PRIMARY KEY (merchant, id));
-- It stands in for the carrier's own records.
CREATE TABLE IF NOT EXISTS shipments (id uuid PRIMARY KEY, carrier_key text NOT NULL, order_id text NOT NULL);
