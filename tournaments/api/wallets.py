from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tournaments.api import outputs
from tournaments.api.requests import signed_in
from wallet import ledger, statements
from wallet.models import Line
from wallet.money import currency_code


class Wallet(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Your balance, in minor units", responses=outputs.WalletSerializer)
    def get(self, request: Request) -> Response:
        balance = ledger.wallet_balance(signed_in(request))
        return Response({"currency": currency_code(), "balance": balance})


@extend_schema(summary="Your statement, newest first")
class Statement(ListAPIView[Line]):
    permission_classes = [IsAuthenticated]
    serializer_class = outputs.StatementLineSerializer

    def get_queryset(self) -> Any:
        return statements.Lines(signed_in(self.request))
