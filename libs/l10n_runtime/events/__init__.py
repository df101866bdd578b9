"""Events between services. PostgreSQL is the record, and NATS only carries it.

A producer keeps an outbox row, and sends it again, until the topic's consumer confirms that it has committed it.
So an outage or a deleted stream delays events but loses none, and a consumer skips the ones that it has seen.
"""
