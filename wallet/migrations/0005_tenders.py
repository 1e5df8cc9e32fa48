from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("wallet", "0004_charity_and_surplus"),
    ]

    operations = [
        migrations.AlterField(
            model_name="account",
            name="kind",
            field=models.CharField(
                choices=[
                    ("player", "Wallet"),
                    ("held", "Held for withdrawal"),
                    ("owed", "Cash owed"),
                    ("pool", "Prize pool"),
                    ("house", "House"),
                    ("dealers", "Dealers"),
                    ("charity", "Charity"),
                    ("outside", "Outside world"),
                    ("card", "Card terminal"),
                    ("seats", "Won seats"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="transaction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("entry", "Entry"),
                    ("comp", "Complimentary entry"),
                    ("seat_used", "Entry on a won seat"),
                    ("add_on", "Add-on"),
                    ("guarantee", "Guarantee"),
                    ("added", "Added by the house"),
                    ("prize", "Prize"),
                    ("surplus", "Left after the prizes"),
                    ("reversal", "Reversal"),
                    ("cash_payout", "Cash payout"),
                    ("card_refund", "Card refund"),
                    ("cash_taken", "Cash collected"),
                    ("set_off", "Set-off"),
                    ("write_off", "Write-off"),
                    ("to_wallet", "Moved to the wallet"),
                    ("count", "Till over or short"),
                    ("grant", "Play money"),
                    ("deposit", "Deposit"),
                    ("withdrawal", "Withdrawal"),
                    ("hold", "Withdrawal request"),
                    ("release", "Withdrawal returned"),
                ],
                max_length=16,
            ),
        ),
    ]
