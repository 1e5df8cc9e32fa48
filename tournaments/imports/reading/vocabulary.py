"""The words of headings, in the languages that lists come in. A hyphen joins a phrase."""

from enum import StrEnum


class Term(StrEnum):
    """Each value lists the term's spellings."""

    # Beside a surname this is the first name, and beside a first name the surname.
    NAME = """name names nm naam nom noms nombre nombres nome navn namn nimi nafn jméno meno név
        nume ime nama isim имя ім-я όνομα שם الاسم اسم ชื่อ 名前 氏名 姓名 姓 名 名字 이름 성명"""
    FULL = """full-name complete-name real-name legal-name public-name name-on-ticket badge-name
        name-on-badge nombre-completo nome-completo nom-complet vollständiger-name nominativo
        volledige-naam fullt-navn fulde-navn fullständigt-namn koko-nimi teljes-név nama-lengkap фио
        піб ονοματεπώνυμο họ-và-tên họ-tên te-llamas se-llama heißt heißen t-appelles appelez-vous
        ti-chiami heet-je heter-du se-chama call-you"""
    FIRST = """first-name first-names first-nm given-name given-names forename forenames fname
        christian-name vorname vornamen rufname prénom prénoms voornaam voornamen roepnaam förnamn
        fornavn etunimi etunimet imię imiona křestní-jméno keresztnév prenume primer-nombre
        primeiro-nome nome-próprio nombre-de-pila first given vor ad adı vardas vārds eesnimi
        nama-depan"""
    MIDDLE = """middle-name middle-names middle-initial additional-name tussenvoegsel infix
        tussenvoegsels voorvoegsel segundo-nombre nome-do-meio secondo-nome weitere-vornamen
        zweiter-vorname deuxième-prénom mellannamn mellomnavn mellemnavn drugie-imię middle mi"""
    LAST = """last-name last-names last-nm surname surnames family-name lname nachname zuname
        familienname nom-de-famille apellido apellidos primer-apellido apellido-paterno cognom
        cognoms achternaam familienaam cognome sobrenome apelido último-nome efternamn etternavn
        efternavn sukunimi nazwisko příjmení priezvisko vezetéknév nume-de-familie prezime priimek
        soyad soyadı soyisim фамилия прізвище επώνυμο first-surname last family επίθετο pavardė
        uzvārds perekonnanimi nama-belakang nom-d-usage nom-usuel"""
    SECOND_LAST = """segundo-apellido apellido-materno apellido-2 2-apellido 2º-apellido
        segon-cognom second-surname second-last-name surname-2 last-name-2"""
    ALIAS = """nickname nick display-name screen-name user-name preferred-name known-as alias handle
        gamer-tag tag in-game-name ign surnom pseudo pseudonym spitzname benutzername anzeigename
        apodo"""
    EMAIL = """email emails mail mailadres mailadresse courriel messagerie mél correo
        correo-electrónico e-post e-posta e-mailová sähköposti sähköpostiosoite mejl
        adresse-électronique posta-elettronica почта пошта メール 邮箱 電子郵件 电子邮件 이메일
        business-email company-email school-email"""
    BORN = """born birth dob birthdate birthday bday geburtsdatum geburtstag geboren geb naissance
        né-le née-le né-e-le nacimiento nac cumpleaños geboortedatum verjaardag nascita nascimento
        nasc födelsedatum födelsedag född fødselsdato fødselsdag født syntymäaika syntymäpäivä
        urodzenia narození születési nașterii doğum рождения народження γέννησης 生年月日 出生 生日
        생년월일 bdate anniversaire naciste nació nato-il nata-il compleanno aniversário"""
    PHONE = """phone telephone tel mobile cell cellphone whatsapp telefon handy mobil portable gsm
        teléfono móvil celular cellulare telefone telemóvel telefoon mobiel tlf puhelin телефон 電話
        电话 手机 전화"""
    MEMBER_NUMBER = """club-card players-card player-card players-club loyalty loyalty-card
        member-card membership-card rewards-card mitgliedsnummer mitgl lidnummer medlemsnummer
        medlemsnr jäsennumero tessera kundennummer kartennummer 会員番号"""
    SESSION = """session heat flight time-slot slot sitting sitzung durchgang séance créneau sesión
        turno sessione sessão sessie"""
    TENDER = """tender payment payments pay paying payment-method payment-type paid-by paid-with
        payment-provider payment-providers order-type zahlung zahlungsart zahlungsmethode zahlart
        paiement règlement pago pagamento betaalmethode betaalwijze betaling betalning betalsätt
        betalingsmetode maksutapa płatność płatności"""
    PAID = "paid bezahlt payé pagado pagato betaald betald betalt maksettu"
    STATUS = """status statut état estado stato stan stav tila durum статус ステータス 状态
        ticket-state order-state"""
    CANCELLED = """cancelled canceled cancellation refunded refund void voided withdrawn storniert
        storno erstattet annulé remboursé remboursement cancelado anulado reembolsado annullato
        rimborsato geannuleerd avbokad återbetald refundert deleted supprimé gelöscht refunds
        cancellations chargeback dropped dropped-out afgemeld abgemeldet abgesagt waitlist
        waitlisted waiting-list warteliste wachtlijst liste-d-attente lista-de-espera"""
    COMING = "rsvp attending attend coming going teilnahme zusage valid gültig valide"
    QUANTITY = "quantity qty tickets anzahl quantité cantidad quantità quantidade aantal antal"
    # What differs between a father and a son of one name and address.
    TRAIT = "age suffix gender sex alter geschlecht âge sexe edad sexo leeftijd"

    # Whose column it is.
    ATTENDEE = """attendee attendees participant participants entrant entrants registrant invitee
        holder ticket-holder competitor teilnehmer teilnehmerin teilnehmende participante asistente
        partecipante deelnemer deltagare deltaker deltager osallistuja uczestnik uczestnika účastník
        участник участника 参加者 visitor besucher bezoeker visiteur besökare"""
    PERSON = """player players guest guests person passenger pax spieler gast joueur invité jugador
        giocatore jogador speler spelare spiller pelaaja gracz zawodnik hráč игрок who"""
    MEMBER = "member members membership patron mitglied membre adhérent socio lid medlem jäsen"
    BUYER = """buyer purchaser payer booker customer client contact order billing invoice shipping
        card-holder card-name name-on-card booked-by purchased-by ordered-by bought-by booking
        käufer besteller bestellung rechnung kunde acheteur payeur commande comprador pagador
        cliente pedido acquirente ordine koper klant bestelling köpare beställare kjøper køber
        tilaaja kupujący kupującego покупатель 購入者"""
    OTHER = """emergency kin spouse partner parent guardian mother father friend companion plus-one
        referrer referral referred by host dealer staff agent manager assistant organiser organizer
        owner seller company organization organisation business employer team club school venue ship
        hotel product item lineitem file group department job street city town country place
        birthplace maiden phonetic yomi prefix fax domain campaign notfall notfallkontakt firma
        verein mannschaft assistent geburtsort geburtsname ort urgence société entreprise équipe
        lieu ville pays jeune-fille nom-de-naissance emergencia empresa equipo lugar luogo azienda
        squadra bedrijf lead marital marketing subscription check-in delivery fulfillment företag
        フリガナ ふりがな カナ 会社"""
    EVENT = "event tournament table veranstaltung turnier événement tournoi evento torneo evenement"
    TICKET = "ticket billet entrada biglietto ingresso bilhete biljett billett bilet"

    NUMBER = "number num no nr nbr id nummer numéro número nº n code"
    ACCOUNT = "account acct card rewards"
    YOU = "your you ihr ihre dein deine votre vos ton tu su tuo seu uw je jouw ditt din"
    AND = "and und et y e en och og ja i ve és și и"
    WHEN = """monday tuesday wednesday thursday friday saturday sunday tonight this-week this-year
        next-week"""
    DAY = "day"
    MONTH = "month"
    YEAR = "year"
    FILLER = """s a an the of on at in is are was were what whats which when how will do did please
        enter type address addr value primary main home personal private date dt method 1 answer
        response ist wie wann lautet bist des der adresse datum privat de du d l la le les quel
        quelle est del el cuál es dirección fecha f forma método moyen mode di data indirizzo do da
        qual o endereço adres adress osoite van wat vad är hva er адрес дата электронная お アドレス
        番号 tarihi be can able to from playing"""


# These say which part of a name is meant only where nothing else can be: not in "Last seen".
VAGUE = {"first", "given", "vor", "ad", "adi", "middle", "mi", "last", "family", "tag", "handle"}
# Alone in a heading, these may be over anything, so the cells decide.
REPLIES = {"reply", "replied", "response", "antwort", "reponse", "respuesta", "risposta", "svar"}
STATES = {"state", "result", "outcome", "approval", "decision", "registration"}
ENGLISH_FOR_BORN = {"born", "birth", "dob", "birthdate", "birthday", "bday", "bdate"}
