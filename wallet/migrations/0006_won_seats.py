from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("wallet", "0005_tenders"),
    ]

    operations = [
        migrations.AlterField(
            model_name="transaction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("entry", "Entry"),
                    ("comp", "Complimentary entry"),
                    ("seat", "Won seat"),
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
